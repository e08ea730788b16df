package probe

import (
	"net/url"
	"strings"
	"testing"
)

func TestAnAddressIsReadAsPeoplePasteIt(t *testing.T) {
	const plain = "https://sales.example/mcp"
	for pasted, want := range map[string]string{
		"sales.example/mcp":                          plain,
		" https://sales.example/mcp.\r\n":            plain,
		"HTTPS://SALES.EXAMPLE/mcp":                  plain,
		`"https://sales.example/mcp",`:               plain,
		"‘https://sales.example/mcp’;":               plain,
		"<https://sales.example/mcp>":                plain,
		"(https://sales.example/mcp).":               plain,
		"https://sales.example/mcp)":                 plain,
		"[https://sales.example/mcp]":                plain,
		"`https://sales.example/mcp`?":               plain,
		"[our agent](https://sales.example/mcp)":     plain,
		"\ufeffhttps://sales.example/mcp\u200b":      plain,
		"https://sales.example/mcp#top":              plain,
		"sales.example.":                             "https://sales.example",
		"https://sales.example/mcp?tenant=Blue.":     plain + "?tenant=Blue",
		"https://sales.example/mcp?key=a1b2!":        plain + "?key=a1b2!",
		"https://sales.example/Agents/north_(sport)": "https://sales.example/Agents/north_(sport)",
		"LOCALHOST:8080/mcp":                         "http://localhost:8080/mcp",
		"[::1]:8080":                                 "http://[::1]:8080",
		"http://[::1]":                               "http://[::1]",
	} {
		got, err := ParseURL(pasted)
		if err != nil || got.String() != want {
			t.Errorf("%q is read as %v (%v), want %s", pasted, got, err, want)
		}
	}
	for _, text := range []string{"", ".", "[", "sales example", "ftp://sales.example", "sales.example:99999"} {
		if got, err := ParseURL(text); err == nil {
			t.Errorf("%q is read as %v", text, got)
		}
	}
}

func TestAnAddressFromAReportIsRefused(t *testing.T) {
	err := Request{URL: "https://sales.example/mcp?key=REDACTED-3f9a2c1b"}.Check()
	if err == nil || !strings.Contains(err.Error(), "the real address") {
		t.Errorf("got %v", err)
	}
}

func TestWhereTheAgentOnACardIsLookedFor(t *testing.T) {
	const onRoot = "https://sales.example/a2a"
	root, _ := url.Parse("https://sales.example")
	for named, want := range map[string]string{
		onRoot:                           onRoot,
		"http://sales.example/a2a":       onRoot,
		"http://agents.example/a2a":      onRoot,
		"http://0.0.0.0:8080/a2a":        onRoot,
		"https://localhost:8443/a2a":     onRoot,
		"https://sales.example:8443/a2a": onRoot + " https://sales.example:8443/a2a",
		"https://agent-1:8443/a2a":       onRoot + " https://agent-1:8443/a2a",
		"https://10.0.0.5/a2a":           onRoot + " https://10.0.0.5/a2a",
		"https://agents.example/a2a":     "https://agents.example/a2a",
	} {
		address, _ := url.Parse(named)
		var got []string
		for _, tried := range cardAddresses(address, root) {
			got = append(got, tried.String())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("for %s it tries %v, want %s", named, got, want)
		}
	}
}
