package ui_test

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"rungcheck/cmd/internal/command"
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

func run(ctx context.Context, stdout, stderr io.Writer, args ...string) int {
	return command.Run(ctx, args, command.System{Stdout: stdout, Stderr: stderr,
		Getenv: func(string) string { return token }})
}

// serve runs `rungcheck ui`, and returns the address that it prints.
func serve(t *testing.T, address string) (home string, stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	out, stdout := io.Pipe()
	var stderr bytes.Buffer
	exit := make(chan int)
	go func() {
		code := run(ctx, stdout, &stderr, "ui", "--no-open", "--addr", address)
		stdout.Close()
		exit <- code
	}()
	stop = sync.OnceFunc(func() {
		cancel()
		code := <-exit
		if code != 0 {
			t.Errorf("exit %d: %s", code, &stderr)
		}
	})
	t.Cleanup(stop)
	home, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(home), stop
}

func verify(t *testing.T, path string) string {
	t.Helper()
	var out bytes.Buffer
	code := run(t.Context(), &out, &out, "verify", path)
	if code != 0 {
		t.Fatalf("verify exits %d: %s", code, &out)
	}
	return out.String()
}

// visitor is a browser without a script. No reply to it may hold the token.
type visitor struct {
	t      *testing.T
	origin string
	client http.Client
}

func visit(t *testing.T) *visitor {
	t.Helper()
	home, _ := serve(t, "127.0.0.1:0")
	return newVisitor(t, strings.TrimSuffix(home, "/"))
}

func newVisitor(t *testing.T, origin string) *visitor {
	jar, _ := cookiejar.New(nil)
	return &visitor{t, origin, http.Client{Jar: jar}}
}

type page struct {
	t      *testing.T
	status int
	path   string
	header http.Header
	body   string
}

func (v *visitor) send(method, path string, body io.Reader, header ...string) page {
	v.t.Helper()
	request, err := http.NewRequestWithContext(v.t.Context(), method, v.origin+path, body)
	if err != nil {
		v.t.Fatal(err)
	}
	for pair := range slices.Chunk(header, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := v.client.Do(request)
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil || strings.Contains(string(text)+response.Request.URL.String(), token) {
		v.t.Fatalf("%s shows the token, or broke off (%v):\n%s", path, err, text)
	}
	return page{v.t, response.StatusCode, response.Request.URL.Path, response.Header, string(text)}
}

func (v *visitor) get(path string) page { v.t.Helper(); return v.send(http.MethodGet, path, nil) }

func (v *visitor) post(path string, form url.Values, header ...string) page {
	v.t.Helper()
	return v.send(http.MethodPost, path, strings.NewReader(form.Encode()),
		append(header, "Content-Type", "application/x-www-form-urlencoded")...)
}

func (v *visitor) upload(path string, files ...string) page {
	v.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, content := range files {
		file, _ := form.CreateFormFile("files", "saved-file")
		_, _ = io.WriteString(file, content)
	}
	form.Close()
	return v.send(http.MethodPost, path, &body, "Content-Type", form.FormDataContentType())
}

func fields(pairs ...string) url.Values { return with(url.Values{}, pairs...) }

func with(form url.Values, pairs ...string) url.Values {
	for pair := range slices.Chunk(pairs, 2) {
		form.Set(pair[0], pair[1])
	}
	return form
}

// check sends the start form, and waits for the result.
func (v *visitor) check(form url.Values) page {
	v.t.Helper()
	p := v.post("/runs", form)
	for strings.Contains(p.body, `id="progress"`) {
		time.Sleep(10 * time.Millisecond)
		p = v.get(p.path)
	}
	return p
}

// answer changes some of the call's controls as the script does, and returns the update.
func (v *visitor) answer(seller string, pairs ...string) gjson.Result {
	v.t.Helper()
	reply := v.post(seller+"/call", with(v.get(seller+"/call").form(), pairs...), "Accept", "application/json")
	return gjson.Parse(reply.want(http.StatusOK).body)
}

// want checks a page's status, and that its text has some phrases.
func (p page) want(status int, phrases ...string) page {
	p.t.Helper()
	if p.status != status {
		p.t.Fatalf("%s: status %d, want %d\n%s", p.path, p.status, status, p.body)
	}
	for _, phrase := range phrases {
		if !strings.Contains(html.UnescapeString(p.body), phrase) {
			p.t.Fatalf("%s lacks %q:\n%s", p.path, phrase, p.body)
		}
	}
	return p
}

func attribute(n *html.Node, name string) (string, bool) {
	i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
	if i < 0 {
		return "", false
	}
	return n.Attr[i].Val, true
}

// form returns the values of a page's controls, and under "invalid" the names of those so marked.
func (p page) form() url.Values {
	root, _ := html.Parse(strings.NewReader(p.body))
	form := url.Values{}
	for n := range root.Descendants() {
		name, _ := attribute(n, "name")
		value, _ := attribute(n, "value")
		invalid, _ := attribute(n, "aria-invalid")
		if invalid == "true" {
			form.Add("invalid", name)
		}
		switch _, selected := attribute(n, "selected"); {
		case n.Type != html.ElementNode:
		case n.Data == "textarea" && n.FirstChild != nil:
			form.Set(name, n.FirstChild.Data)
		case n.Data == "input":
			form.Set(name, value)
		case selected:
			name, _ = attribute(n.Parent, "name")
			form.Set(name, value)
		}
	}
	return form
}
