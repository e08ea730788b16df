package ui_test

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"io"
	"io/fs"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"rungcheck/cmd/internal/command"
	"rungcheck/cmd/internal/ui"
	"rungcheck/fixtures"
)

const (
	token      = "sellers-token-7731"
	scriptName = `<script>window.injected = true</script>`
)

// openSeller stands on rung 2. A written limit makes that 3, and cancellation terms 4.
func openSeller() *fixtures.Seller {
	s := fixtures.Full()
	s.Products = append(s.Products, fixtures.FullProduct("ctv_odd", scriptName))
	for _, product := range s.Products {
		product["allowed_actions"] = []fixtures.Object{
			fixtures.Action("pause", "self_serve"),
			fixtures.Action("cancel", "self_serve"),
			fixtures.Action("increase_budget", "conditional_self_serve"),
		}
	}
	return s.Without("cancellation_policy")
}

// environment has the token in every variable, but for the data folder's and those of the page's own making.
func environment(home string) func(string) string {
	return func(name string) string {
		switch {
		case strings.HasPrefix(name, "RUNGCHECK_"):
			return ""
		case name == "HOME", name == "XDG_DATA_HOME", name == "LOCALAPPDATA":
			return home
		}
		return token
	}
}

// commandLine runs a command that must end with a code, and returns what it printed.
func commandLine(t *testing.T, code int, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	system := command.System{Stdout: &out, Stderr: &out, Getenv: environment(t.TempDir())}
	if got := command.Run(t.Context(), args, system); got != code {
		t.Fatalf("%v exits %d, want %d: %s", args, got, code, &out)
	}
	return out.String()
}

// site is `rungcheck ui` on a folder of its own. No reply from it may hold the token or the key,
// set a cookie, or lead out of the root.
type site struct {
	t      *testing.T
	folder string
	flags  []string
	home   string // the user's
	client *http.Client

	origin string
	key    string        // empty at the plain address
	root   string        // the printed address, without its last slash
	opened chan string   // what a browser was started with
	stderr *bytes.Buffer // to be read once it has stopped
	stop   func()
}

func serve(t *testing.T) *site { return serveFolder(t, filepath.Join(t.TempDir(), "plan")) }

// serveFolder serves as on a system that cannot say whose a connection is, so the page is under its key.
func serveFolder(t *testing.T, folder string, flags ...string) *site {
	t.Helper()
	ui.UseSocketTable(t, filepath.Join(t.TempDir(), "absent"))
	s := startSite(t, folder, flags...)
	if len(s.key) < 26 {
		t.Fatalf("the address is %s", s.root)
	}
	return s
}

func startSite(t *testing.T, folder string, flags ...string) *site {
	t.Helper()
	s := &site{t: t, folder: folder, flags: flags, origin: "http://127.0.0.1:0"}
	s.home = filepath.Join(t.TempDir(), "Ann Lee")
	s.client = &http.Client{Transport: &http.Transport{}}
	s.start()
	return s
}

func (s *site) start() {
	s.t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	out, stdout := io.Pipe()
	var stderr bytes.Buffer
	opened := make(chan string, 1)
	s.stderr = &stderr
	s.opened = opened
	system := command.System{Stdout: stdout, Stderr: &stderr, Getenv: environment(s.home)}
	system.OpenBrowser = func(address string) error {
		opened <- address
		return nil
	}
	exit := make(chan int, 1)
	address := strings.TrimPrefix(s.origin, "http://")
	args := append([]string{"ui", s.folder, "--allow-private", "--addr", address}, s.flags...)
	go func() {
		exit <- command.Run(ctx, args, system)
		stdout.Close()
	}()
	s.stop = sync.OnceFunc(func() {
		cancel()
		if code := <-exit; code != 0 {
			s.t.Errorf("exit %d: %s", code, &stderr)
		}
		s.client.CloseIdleConnections()
	})
	s.t.Cleanup(s.stop)
	printed, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		s.t.Fatal(err, &stderr)
	}
	s.root = strings.TrimSuffix(printed, "/\n")
	host, key, _ := strings.Cut(strings.TrimPrefix(s.root, "http://"), "/")
	s.origin = "http://" + host
	s.key = key
}

func (s *site) restart() {
	s.t.Helper()
	s.stop()
	s.start()
}

// saved returns all that the folder holds, with the members of each exhibit unpacked.
func (s *site) saved() string {
	s.t.Helper()
	var all strings.Builder
	err := filepath.WalkDir(s.folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all.WriteString(path + "\n" + unpacked(s.t, readFile(s.t, path)))
		}
		return err
	})
	if err != nil {
		s.t.Fatal(err)
	}
	return all.String()
}

// unpacked returns the members of a ZIP file, or any other content as it is.
func unpacked(t *testing.T, content string) string {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	if err != nil {
		return content
	}
	var members []byte
	for _, member := range archive.File {
		data, err := fs.ReadFile(archive, member.Name)
		if err != nil {
			t.Fatal(err)
		}
		members = append(members, data...)
	}
	return string(members)
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// answersPath is that of the plan's only seller.
func (s *site) answersPath() string {
	s.t.Helper()
	found, _ := filepath.Glob(filepath.Join(s.folder, "sellers", "*", "answers.yaml"))
	if len(found) != 1 {
		s.t.Fatalf("the answers files are %v", found)
	}
	return found[0]
}

func (s *site) send(method, path string, body io.Reader, header ...string) page {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.root+path, body)
	if err != nil {
		s.t.Fatal(err)
	}
	for pair := range slices.Chunk(header, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := s.client.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil || strings.Contains(unpacked(s.t, string(text))+response.Request.URL.String(), token) {
		s.t.Fatalf("%s shows the token, or broke off (%v):\n%s", path, err, page{body: string(text)}.text())
	}
	reply := page{s.t, response.StatusCode, s.pathOf(response.Request.URL), response.Header, string(text)}
	s.wantNoKey(reply)
	for _, link := range reply.links() {
		s.follow(response.Request.URL, link.address)
	}
	return reply
}

func (s *site) get(path string) page {
	s.t.Helper()
	return s.send(http.MethodGet, path, nil)
}

func (s *site) post(path string, form url.Values, header ...string) page {
	s.t.Helper()
	header = append(header, "Content-Type", "application/x-www-form-urlencoded")
	return s.send(http.MethodPost, path, strings.NewReader(form.Encode()), header...)
}

// submit sends a form as the page's script does.
func (s *site) submit(path string, form url.Values) page {
	s.t.Helper()
	return s.post(path, form, "Accept", "application/json")
}

// upload sends a form with files, all under one name, and waits for any check that it starts.
func (s *site) upload(path string, form url.Values, name string, files ...string) page {
	s.t.Helper()
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for field := range form {
		_ = parts.WriteField(field, form.Get(field))
	}
	for _, content := range files {
		file, _ := parts.CreateFormFile(name, "saved-file")
		_, _ = io.WriteString(file, content)
	}
	parts.Close()
	return s.settle(s.send(http.MethodPost, path, &body, "Content-Type", parts.FormDataContentType()))
}

func (s *site) open(files ...string) page {
	s.t.Helper()
	return s.upload("/open", nil, "files", files...)
}

// await loads a page until it is as wanted.
func (s *site) await(p page, isWanted func(page) bool) page {
	s.t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for ticks := time.Tick(10 * time.Millisecond); !isWanted(p); p = s.get(p.path) {
		if (<-ticks).After(deadline) {
			s.t.Fatalf("%s never came to be as wanted:\n%s", p.path, p.text())
		}
	}
	return p
}

// settle waits until no check is under way on a page.
func (s *site) settle(p page) page {
	s.t.Helper()
	return s.await(p, func(p page) bool { return !strings.Contains(p.body, "data-busy") })
}

// add pastes sellers, and waits for their check.
func (s *site) add(pairs ...string) page {
	s.t.Helper()
	return s.settle(s.post("/sellers", fields(pairs...)))
}

// edit changes some controls of the form at a path, sends it, and returns the page that follows.
func (s *site) edit(path string, pairs ...string) page {
	s.t.Helper()
	return s.settle(s.post(path, with(s.get(path).form(), pairs...)))
}

// linePaths lists the plan's lines, in the folder's order.
func (s *site) linePaths() (paths []string) {
	s.t.Helper()
	for _, id := range gjson.Get(readFile(s.t, filepath.Join(s.folder, "plan.json")), "lines.#.id").Array() {
		paths = append(paths, "/lines/"+id.Str)
	}
	return paths
}

func fields(pairs ...string) url.Values { return with(url.Values{}, pairs...) }

func with(form url.Values, pairs ...string) url.Values {
	for pair := range slices.Chunk(pairs, 2) {
		form.Set(pair[0], pair[1])
	}
	return form
}
