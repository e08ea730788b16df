package command

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/fixtures"
)

// siteWithSearch starts a site whose only agent searches it, and which serves some files.
func siteWithSearch(t *testing.T, transport fixtures.Transport, files map[string]fixtures.Object) string {
	t.Helper()
	search := &fixtures.Seller{Name: "Site search", Transport: transport}
	search.Tools = []*fixtures.Tool{fixtures.NewTool("search_site", true, "query")}
	search.Intercept = func(w http.ResponseWriter, call *fixtures.Call) bool {
		file, served := files[call.URL.Path]
		if served {
			fixtures.WriteJSON(w, http.StatusOK, file)
		}
		return served
	}
	return fixtures.Start(t, search).Origin
}

func TestASitesOwnAgentDoesNotHideItsSellers(t *testing.T) {
	seller := fixtures.Start(t, fixtures.Full())
	files := map[string]fixtures.Object{"/.well-known/adagents.json": listOfAgents(seller.URL)}
	for _, transport := range []fixtures.Transport{fixtures.JSON, fixtures.A2A03, fixtures.A2A10} {
		site := siteWithSearch(t, transport, files)
		shell{}.run(t, "probe", site, "--allow-private").want(t, 0, "names 1 sales agent", "Rung 4")
	}
	shell{}.run(t, "probe", siteWithSearch(t, fixtures.JSON, nil), "--format", "json").want(t, 3, "not_a_seller")
}

func TestALockedOrBrokenAgentDoesNotHideASitesSellers(t *testing.T) {
	seller := fixtures.Start(t, fixtures.Full())
	for status, verdict := range map[int]string{
		http.StatusUnauthorized:        "wants credentials",
		http.StatusInternalServerError: "server failed",
	} {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/.well-known/adagents.json" {
				fixtures.WriteJSON(w, http.StatusOK, listOfAgents(seller.URL))
				return
			}
			w.WriteHeader(status)
		}))
		t.Cleanup(site.Close)
		shell{}.run(t, "probe", site.URL, "--allow-private").want(t, 0, "names 1 sales agent", "Rung 4")

		// A seller that names itself beside a reseller is not replaced by the reseller.
		own := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/.well-known/adagents.json" {
				fixtures.WriteJSON(w, http.StatusOK, listOfAgents("http://"+r.Host, seller.URL))
				return
			}
			w.WriteHeader(status)
		}))
		t.Cleanup(own.Close)
		shell{}.run(t, "probe", own.URL, "--allow-private").want(t, 3, verdict)
	}
}

func TestARecordingWithoutACatalogueDoesNotBlameTheSeller(t *testing.T) {
	t.Chdir(t.TempDir())
	expect(t, "demo --evidence whole.har", 0)
	laterPage := strings.ReplaceAll(readFile(t, "whole.har"), `\"max_results\":100`, `\"cursor\":\"2\"`)
	writeFile(t, "later.har", laterPage)
	report := expect(t, "score later.har", 3, "first page of the catalogue", "Record again")
	if strings.Contains(report, "--brand") {
		t.Errorf("naming a brand cannot help:\n%s", report)
	}
}

func TestARefusedOAuthClientIsToldOfTheAudience(t *testing.T) {
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fixtures.WriteJSON(w, http.StatusForbidden, fixtures.Object{"error": "access_denied"})
	}))
	defer issuer.Close()
	call := shell{env: map[string]string{"SECRET": "a-secret-for-tests"}}
	call.run(t, "probe", fixtures.Start(t, fixtures.Full()).URL, "--oauth-token-url", issuer.URL,
		"--oauth-client-id", "me", "--oauth-secret-env", "SECRET").want(t, 3, "access_denied", "audience")
}

func TestAPublishersFilePastALimitIsNotCalledAbsent(t *testing.T) {
	files := map[string]fixtures.Object{"/.well-known/brand.json": {"notes": strings.Repeat("x", 2<<20)}}
	site := siteWithSearch(t, fixtures.JSON, files)
	shell{}.run(t, "probe", site).want(t, 3, "could not see the sales agents", "limit of 2 MiB")
}

func TestAMembersTokenGoesOnlyToTheRegistry(t *testing.T) {
	const token = "member-0001"
	seller := fixtures.Start(t, fixtures.Full())
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		agents := []fixtures.Object{}
		if r.Header.Get("Authorization") == "Bearer "+token {
			agents = append(agents, fixtures.Object{"url": seller.URL, "type": "sales"})
		}
		fixtures.WriteJSON(w, http.StatusOK, fixtures.Object{"agents": agents})
	}))
	defer registry.Close()

	dir := t.TempDir()
	call := shell{env: map[string]string{"MEMBER": token}}
	args := []string{"sweep", "registry", "--registry-url", registry.URL, "--out", dir, "--allow-private"}
	call.run(t, args...).want(t, 2, "no seller")
	call.run(t, append(args, "--registry-token-env", "MEMBER")...).want(t, 0)
	finishedSweep(t, dir, 1)
	for _, received := range seller.Calls() {
		if strings.Contains(fmt.Sprint(received.Header), token) {
			t.Error("a seller was sent the registry's token")
		}
	}
	if strings.Contains(readFile(t, dir, sweepdir.ManifestFile), token) {
		t.Error("the folder holds the registry's token")
	}
}
