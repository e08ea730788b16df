package command_test

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rungcheck/cmd/internal/command"
	"rungcheck/fixtures"
	"rungcheck/probe/redact"
)

// Every secret, and every field of another client, holds this marker and then its own name.
const marker = "Mk7q"

const (
	leakySellerName = "Leaky Media"
	pathKey         = marker + "PathKey0f1e2d3c"
	sessionID       = marker + "Session9"
)

// leakySeller repeats whatever it was sent, and tells of its other clients.
func leakySeller() *fixtures.Seller {
	seller := fixtures.Full()
	seller.Name = leakySellerName
	seller.Intercept = func(w http.ResponseWriter, c *fixtures.Call) bool {
		w.Header().Set("Mcp-Session-Id", sessionID)
		w.Header().Set("Set-Cookie", "sid="+marker+"Cookie9; Path=/")
		// It drops what it cannot print, as a gateway may.
		sent := fmt.Sprintln(c.RequestURI, c.Header["Authorization"], c.Header["X-Partner"])
		echo := strings.ReplaceAll(sent, "\u200b", "")
		switch {
		case strings.Contains(c.RequestURI, redact.Redacted):
			http.NotFound(w, c.Request)
		case strings.HasPrefix(c.URL.Path, "/moved"):
			http.Redirect(w, c.Request, "https://sign-in.example/?access_token="+marker+"Redirect", http.StatusSeeOther)
			fmt.Fprint(w, "access_token="+marker+"Redirect")
		case strings.HasPrefix(c.URL.Path, "/broken") && c.Tool == "get_products":
			fixtures.WriteJSON(w, http.StatusBadRequest, c.Error(-32000, "no session "+sessionID+" for "+echo))
		case c.Tool == "get_products":
			product := fixtures.FullProduct("ctv", echo)
			respond(w, c, fixtures.Object{"products": []fixtures.Object{product}})
		case c.Tool == "list_accounts":
			respond(w, c, accountsPage(c.Arguments))
		case c.Tool == "get_media_buys":
			respond(w, c, buysPage(echo))
		case c.Tool == "list_creatives":
			respond(w, c, fixtures.Object{"creatives": []fixtures.Object{{"name": marker + "Creative"}}})
		default:
			c.URL.Path = "/mcp"
			return false
		}
		return true
	}
	return seller
}

func respond(w http.ResponseWriter, c *fixtures.Call, payload fixtures.Object) {
	result := fixtures.Structured(payload)
	result["content"] = []fixtures.Object{{"type": "text", "text": string(fixtures.Encode(payload))}}
	fixtures.WriteJSON(w, http.StatusOK, c.Result(result))
}

func accountsPage(arguments fixtures.Object) fixtures.Object {
	other := fixtures.Object{
		"account_id":     marker + "AccountId",
		"name":           marker + "Name",
		"brand":          fixtures.Object{"domain": marker + "Brand.example"},
		"operator":       marker + "Operator.example",
		"billing_entity": fixtures.Object{"bank": fixtures.Object{"iban": marker + "Iban"}},
		"setup":          fixtures.Object{"url": "https://sales.example/setup/" + marker},
		"authorization":  fixtures.Object{"read_only": false, "scope_name": marker + "Scope"},
	}
	pagination, _ := arguments["pagination"].(fixtures.Object)
	if pagination["cursor"] != nil {
		return fixtures.Object{"accounts": []fixtures.Object{other}}
	}
	own := fixtures.Object{"account_id": "a1", "authorization": fixtures.Object{"read_only": true}}
	return fixtures.Object{
		"accounts":   []fixtures.Object{own, other},
		"pagination": fixtures.Object{"has_more": true, "cursor": marker + "AccountId"},
	}
}

// leakTrial runs commands in a folder of its own, and then searches all that they wrote.
type leakTrial struct {
	t      *testing.T
	env    map[string]string
	inputs string // a folder for the files that are allowed to hold secrets
}

func newLeakTrial(t *testing.T) *leakTrial {
	t.Helper()
	seller := fixtures.Start(t, leakySeller())
	governor := fixtures.Start(t, fixtures.Governor(30).With(func(s *fixtures.Seller) {
		s.Intercept = func(_ http.ResponseWriter, c *fixtures.Call) bool {
			c.URL.Path = "/mcp"
			return false
		}
	}))
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	trial := &leakTrial{t: t, inputs: t.TempDir()}
	trial.env = map[string]string{
		"IN":         trial.inputs,
		"TESTDATA":   testdata,
		"SELLER":     seller.Origin + "/token/" + pathKey + "/mcp?api_key=" + marker + "Query",
		"MATRIX":     seller.Origin + "/mcp;api_key=" + marker + "Matrix",
		"BROKEN":     seller.Origin + "/broken/key/" + pathKey,
		"MOVED":      seller.Origin + "/moved/key/" + pathKey,
		"GOVERNANCE": governor.Origin + "/token/" + marker + "GovernancePath/mcp",
		"TOKEN":      marker[:2] + "\u200b" + marker[2:] + "Token",
		"PASSWORD":   marker + "Password",
		"PARTNER":    marker + "Header",
		"GOVERNOR":   marker + "GovernanceToken",
	}
	t.Chdir(t.TempDir())
	t.Cleanup(trial.searchFiles)
	return trial
}

func (l *leakTrial) getenv(name string) string { return l.env[name] }

func (l *leakTrial) input(name, text string) {
	l.t.Helper()
	if err := os.WriteFile(filepath.Join(l.inputs, name), []byte(os.Expand(text, l.getenv)), 0o600); err != nil {
		l.t.Fatal(err)
	}
}

// run carries out a command line that must be valid, and returns its screen.
func (l *leakTrial) run(line string) string {
	l.t.Helper()
	screen, code := l.try(line)
	if code == command.ExitUsage {
		l.t.Fatalf("%s: %s", line, screen)
	}
	return screen
}

func (l *leakTrial) try(line string) (string, int) {
	l.t.Helper()
	var screen strings.Builder
	system := command.System{Stdin: strings.NewReader(""), Stdout: &screen, Stderr: &screen, Getenv: l.getenv}
	system.OpenBrowser = l.visit
	code := command.Run(l.t.Context(), strings.Fields(os.Expand(line, l.getenv)), system)
	l.search(line, []byte(screen.String()))
	return screen.String(), code
}

// inFormats runs a command once for each kind of file, and once for the screen.
func (l *leakTrial) inFormats(line, name string, extensions ...string) {
	l.t.Helper()
	l.run(line + " --verbose")
	for _, extension := range extensions {
		l.run(line + " --verbose -o " + name + "." + extension)
	}
}

func (l *leakTrial) searchFiles() {
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		l.search(path, append(data, path...))
		return err
	})
	if err != nil {
		l.t.Error(err)
	}
}

func (l *leakTrial) search(name string, data []byte) {
	l.t.Helper()
	for part, text := range readable(l.t, name, data) {
		if at := strings.Index(strings.ToLower(text), strings.ToLower(marker)); at >= 0 {
			l.t.Errorf("%s holds …%s…", part, text[max(at-60, 0):min(at+40, len(text))])
		}
	}
}

// readable returns the text of a file, or of each file in an archive, without what may
// break a word: white space, a mail's soft line ends, and the zeros of UTF-16.
func readable(t *testing.T, name string, data []byte) map[string]string {
	t.Helper()
	if archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil {
		parts := map[string]string{}
		for _, member := range archive.File {
			content, err := fs.ReadFile(archive, member.Name)
			if err != nil {
				t.Fatal(err)
			}
			maps.Copy(parts, readable(t, name+"/"+member.Name, content))
		}
		return parts
	}
	text := string(data)
	if strings.HasPrefix(text, "%PDF") {
		text = pdfContent(text)
	}
	text = unpackIndex(t, text)
	joiner := strings.NewReplacer("=\r\n", "", "\r", "", "\n", "", " ", "", "\x00", "", "\u200b", "")
	return map[string]string{name: joiner.Replace(text)}
}

// unpackIndex inflates the scorecards in a sweep's index. Packed, they would hide a
// marker, and now and then spell one by chance.
func unpackIndex(t *testing.T, page string) string {
	t.Helper()
	packed := regexp.MustCompile(`"scorecards":"(H4sI[^"]*)"`)
	return packed.ReplaceAllStringFunc(page, func(member string) string {
		encoded := strings.NewReader(packed.FindStringSubmatch(member)[1])
		inflater, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, encoded))
		if err != nil {
			t.Fatal(err)
		}
		scorecards, err := io.ReadAll(inflater)
		if err != nil {
			t.Fatal(err)
		}
		return string(scorecards)
	})
}

// pdfContent returns a PDF with its streams inflated.
func pdfContent(pdf string) string {
	var content strings.Builder
	for stretch := range strings.SplitSeq(pdf, "stream\n") {
		inflater, err := zlib.NewReader(strings.NewReader(stretch))
		if err != nil {
			content.WriteString(stretch)
			continue
		}
		inflated, _ := io.ReadAll(inflater) // a stream that is cut off is searched as far as it goes
		content.Write(inflated)
	}
	return content.String()
}

const withEverySecret = " --token-env TOKEN --header X-Partner:env:PARTNER --account a1 --hygiene" +
	" --governance $GOVERNANCE --governance-token-env GOVERNOR"

func TestNothingLeaksFromOneSeller(t *testing.T) {
	trial := newLeakTrial(t)
	screen := trial.run("probe $SELLER --verbose --evidence s.har --exhibit s.zip" + withEverySecret)
	if !strings.Contains(screen, "Rung 5") || !strings.Contains(screen, "REDACTED") {
		t.Fatalf("the seller or the governance agent was not read:\n%s", screen)
	}
	trial.inFormats("score s.har", "s", "json", "md", "html", "pdf", "csv", "eml")
	trial.run("verify s.zip")
	trial.try("recheck s.zip")
	trial.inFormats("recheck s.zip $SELLER --token-env TOKEN --evidence again.har", "again", "json", "pdf", "eml")
	trial.run("answers s.har -o answers.yaml")
	trial.input("answers.yaml", "format_version: 1\nseller: $BROKEN\n")
	trial.run("probe $BROKEN --answers $IN/answers.yaml --exhibit answered.zip")
	trial.try("score s.har --answers $IN/answers.yaml")

	trial.run("probe $MATRIX --basic-user buyer --basic-password-env PASSWORD --evidence m.har --exhibit m.zip")
	trial.inFormats("diff s.zip m.har --same-seller", "changes", "json", "md", "html", "pdf")
	trial.try("diff s.zip m.har")
	trial.inFormats("score s.har m.zip", "both", "json", "md", "html", "pdf", "csv", "eml")
	trial.run("probe $BROKEN --token-env TOKEN --verbose --exhibit broken.zip")
	trial.run("probe $MOVED --verbose --exhibit moved.zip")
	trial.try("score $SELLER")

	exhibit, err := os.ReadFile("s.zip")
	pdf := readable(t, "s.zip", exhibit)["s.zip/scorecard.pdf"]
	if err != nil || !strings.Contains(pdf, "Acknowledgement") {
		t.Errorf("the search cannot read the text of an exhibit's PDF (%v)", err)
	}
}

const leakyList = "url,token_env,governance\n$SELLER,TOKEN,$GOVERNANCE\n$MATRIX,,\n$BROKEN,TOKEN,\n$MOVED,,\n"

func TestNothingLeaksFromASweep(t *testing.T) {
	trial := newLeakTrial(t)
	trial.input("sellers.csv", leakyList)
	const sweep = "sweep $IN/sellers.csv --allow-private "
	trial.run(sweep + "--hygiene --governance $GOVERNANCE --out sweeps/first")
	if summary, err := os.ReadFile("sweeps/first/summary.csv"); !bytes.Contains(summary, []byte("scored")) {
		t.Fatalf("no seller was read (%v): %s", err, summary)
	}
	trial.try(sweep + "--out sweeps/first")
	trial.run(sweep + "--out sweeps/second")
	trial.inFormats("diff sweeps/first sweeps/second", "changes", "json", "md", "html", "pdf")
	trial.inFormats("history sweeps", "history", "json", "md", "html", "csv")
	trial.run("probe --list $IN/sellers.csv --evidence each.har --exhibit each.zip -o shortlist.html")
}

func TestNothingLeaksFromAPlan(t *testing.T) {
	trial := newLeakTrial(t)
	trial.input("plan.csv", "name,url,budget,token_env,header,governance\n"+
		"$SELLER,$SELLER,100 USD,TOKEN,X-Partner: env:PARTNER,$GOVERNANCE\n"+
		",$MATRIX,200 USD,,,\nBroken,$BROKEN,300 USD,TOKEN,,\nMoved,$MOVED,400 USD,,,\n"+
		"Pasted,$SELLER tbc,$PASSWORD,$PASSWORD,X-Api-Key: $PARTNER,\n")
	const plan = "plan $IN/plan.csv --out work --governance $GOVERNANCE"
	screen := trial.run(plan + " --hygiene --exhibits --sync-plans draft.json")
	if !strings.Contains(screen, "Rung 5") {
		t.Fatalf("the seller or the governance agent was not read:\n%s", screen)
	}
	trial.inFormats("plan work --offline", "offline", "json", "md", "html", "pdf", "csv", "xlsx")
	if screen, _ := trial.try("plan work"); !strings.Contains(screen, "never saved") {
		t.Errorf("an address without its key gives:\n%s", screen)
	}
	trial.input("plan.csv", "url,budget\n$SELLER,5 USD\n")
	trial.run(plan)
}

func TestNothingLeaksToABuyingAgent(t *testing.T) {
	trial := newLeakTrial(t)
	trial.input("sellers.csv", leakyList)
	stdin, requests := io.Pipe()
	replies, stdout := io.Pipe()
	var stderr bytes.Buffer
	done := make(chan struct{})
	go func() {
		defer close(done)
		args := []string{"mcp", "--allow-private", "--sellers", filepath.Join(trial.inputs, "sellers.csv")}
		system := command.System{Stdin: stdin, Stdout: stdout, Stderr: &stderr, Getenv: trial.getenv}
		command.Run(t.Context(), args, system)
		stdin.Close()
		stdout.Close()
	}()
	lines := bufio.NewReader(replies)
	ask := func(method string, params fixtures.Object) string {
		request := fixtures.Object{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
		fmt.Fprintf(requests, "%s\n", fixtures.Encode(request))
		reply, _ := lines.ReadString('\n')
		trial.search(method, []byte(reply))
		return reply
	}
	ask("initialize", fixtures.Object{"protocolVersion": "2025-06-18"})
	ask("tools/list", fixtures.Object{})
	call := func(tool string, arguments fixtures.Object) string {
		return ask("tools/call", fixtures.Object{"name": tool, "arguments": arguments})
	}
	for name, wantScored := range map[string]bool{"SELLER": true, "MATRIX": true, "BROKEN": false, "MOVED": false} {
		call("score_seller", fixtures.Object{"url": trial.env[name]})
		// A model knows a listed seller by the address that rungcheck shows.
		shown := redact.URL(trial.env[name])
		reply := call("score_seller", fixtures.Object{"url": shown})
		if strings.Contains(reply, `"status":"scored"`) != wantScored {
			t.Errorf("%s gives %.400s", shown, reply)
		}
		call("check_product", fixtures.Object{"url": shown, "product_id": "ctv", "rung": 4})
		call("check_action", fixtures.Object{"url": shown, "request": json.RawMessage(leakyCall)})
	}
	requests.Close()
	<-done
	trial.search("the log", stderr.Bytes())
}

// Release 0.1.0 recorded the first file. The second is the same as a proxy would save it,
// with a call that binds a governance agent.
func TestNothingLeaksFromWhatWasRecordedElsewhere(t *testing.T) {
	trial := newLeakTrial(t)
	for _, name := range []string{"leaky-0.1.0", "leaky-proxy"} {
		trial.env["HAR"] = filepath.Join(trial.env["TESTDATA"], "leaks", name+".har")
		original, err := os.ReadFile(trial.env["HAR"])
		if err != nil || !bytes.Contains(original, []byte(marker+"Iban")) {
			t.Fatalf("%s has nothing to leak (%v)", name, err)
		}
		trial.run("score $HAR --verbose --evidence " + name + ".har --exhibit " + name + ".zip")
		trial.run("answers $HAR")
		if screen, code := trial.try("verify " + name + ".zip"); code != 0 {
			t.Errorf("the exhibit made from %s does not verify: %s", name, screen)
		}
	}
}

func TestNothingLeaksFromAScorecardOfTheFirstRelease(t *testing.T) {
	trial := newLeakTrial(t)
	const sides = "diff $TESTDATA/leaks/leaky-0.1.0.json $TESTDATA/leaks/"
	trial.inFormats(sides+"leaky-0.1.0.har", "same", "json", "md", "html", "pdf")
	trial.inFormats(sides+"leaky-proxy.har", "changed", "json", "md", "html", "pdf")
}
