package command

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/fixtures"
	"rungcheck/probe/redact"
)

// lookAlikes returns two addresses whose short keys leave the same fingerprint.
func lookAlikes(agent string) (first, second string) {
	seen := map[string]string{}
	for n := 0; ; n++ {
		address := fmt.Sprintf("%s?key=desk%d", agent, n)
		if earlier := seen[redact.URL(address)]; earlier != "" {
			return earlier, address
		}
		seen[redact.URL(address)] = address
	}
}

func TestAddressesThatLookAlikeAreNeverMatchedInSilence(t *testing.T) {
	t.Chdir(t.TempDir())
	agent := fixtures.Start(t, fixtures.Full()).URL
	first, second := lookAlikes(agent)
	for name, pair := range map[string][2]string{
		"short":    {first, second},
		"password": {agent + "?password=north", agent + "?password=south"},
	} {
		shell{}.run(t, "probe", pair[0], "--evidence", name+"-a.har").want(t, 0)
		shell{}.run(t, "probe", pair[1], "--evidence", name+"-b.har").want(t, 0)
		shell{}.run(t, "answers", name+"-a.har", "-o", name+".yaml").want(t, 0)
		shell{}.run(t, "score", name+"-b.har", "--answers", name+".yaml").want(t, 0, "answers are this seller's")
		shell{}.run(t, "diff", name+"-a.har", name+"-b.har").want(t, 0, "both sides are of the same seller")
		shell{}.run(t, "score", name+"-a.har", "--exhibit", name+".zip").want(t, 0)
		shell{}.run(t, "recheck", name+".zip", pair[1]).want(t, 0, "this is the exhibit's seller")
	}
}

func TestAPlatformsOwnHeaderTellsSellersApart(t *testing.T) {
	t.Chdir(t.TempDir())
	agent := fixtures.Start(t, fixtures.Full()).URL
	for _, name := range []string{"north", "south"} {
		shell{}.run(t, "probe", agent, "--header", "x-publisher-id: "+name, "--evidence", name+".har").want(t, 0)
	}
	shell{}.run(t, "answers", "north.har", "-o", "north.yaml").want(t, 0)
	shell{}.run(t, "score", "north.har", "--answers", "north.yaml").want(t, 0)
	shell{}.run(t, "score", "south.har", "--answers", "north.yaml").want(t, 2, "X-Publisher-Id: north")
	shell{}.run(t, "diff", "north.har", "south.har").want(t, 2, "different sellers")
}

func TestANamedProductMayHoldPartOfTheAddress(t *testing.T) {
	const value = "0f1e2d3c4b5a69788796a5b4"
	seller := fixtures.Full()
	seller.Products[0]["product_id"] = value + ":ctv"
	agent := fixtures.Start(t, seller).URL
	for query, shown := range map[string]bool{"?desk=": true, "?key=": false} {
		evidence := filepath.Join(t.TempDir(), "seller.har")
		address := agent + query + value
		shell{}.run(t, "probe", address, "--product", value+":ctv",
			"--min-rung", "4", "--evidence", evidence).want(t, 0)
		shell{}.run(t, "score", evidence, "--min-rung", "4").want(t, 0)
		if strings.Contains(readFile(t, evidence), value) != shown {
			t.Errorf("%s: the evidence should hold the value: %t", query, shown)
		}
	}
}

func TestAResumedSweepHasEachSellerWithAPasswordOnce(t *testing.T) {
	becomeChild()
	t.Chdir(t.TempDir())
	farm := startFarm(t, fixtures.Full())
	writeFile(t, "list.txt", farm.url(0)+"?pin=4711\n"+farm.url(1)+"\n"+farm.url(2)+"\n")
	args := strings.Fields("sweep list.txt --allow-private --out folder")
	interruptSweep(t, farm, 2, "", args...)
	child := childProcess(t, "", args) // which has a salt of its own
	if err := child.Run(); err != nil {
		t.Fatal(err)
	}
	finishedSweep(t, "folder", 3)
	if saved, _ := os.ReadDir(filepath.Join("folder", sweepdir.EvidenceFolder)); len(saved) != 3 {
		t.Errorf("the evidence is %v", saved)
	}
}
