//go:build browser

package browsertest

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/net/websocket"
)

// preferences keep Firefox off the network, and let it download without asking.
const preferences = `
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("app.normandy.enabled", false);
user_pref("app.update.enabled", false);
user_pref("browser.safebrowsing.downloads.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("extensions.update.enabled", false);
user_pref("browser.startup.page", 0);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.download.alwaysOpenPanel", false);
user_pref("browser.download.folderList", 2);
user_pref("browser.download.dir", %q);
user_pref("pdfjs.disabled", true);
`

// ourOrigin is what the WebSocket library must call itself, and Firefox be told to accept.
const ourOrigin = "http://127.0.0.1"

// object is the parameters of a command.
type object = map[string]any

// firefox is driven over WebDriver BiDi.
type firefox struct {
	socket   *websocket.Conn
	messages *json.Decoder
	lastID   int64
	tab      string
	reported []string
}

func startFirefox(t *testing.T, downloads string) (engine, error) {
	profile := t.TempDir()
	err := os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, preferences, downloads), 0o600)
	if err != nil {
		return nil, err
	}
	process := exec.Command("firefox-esr", "--headless", "--no-remote", "--profile", profile,
		"--remote-debugging-port", "0", "--remote-allow-origins", ourOrigin, "about:blank")
	process.Env = append(os.Environ(), "HOME="+profile)
	err = process.Start()
	if err != nil {
		return nil, err
	}
	f := &firefox{}
	t.Cleanup(func() { f.quit(process) })
	return f, f.connect(profile)
}

// connect waits for Firefox to write its port into the profile, and opens a session.
func (f *firefox) connect(profile string) error {
	var port gjson.Result
	listening := eventually(func() bool {
		server, _ := os.ReadFile(filepath.Join(profile, "WebDriverBiDiServer.json"))
		port = gjson.GetBytes(server, "ws_port")
		return gjson.ValidBytes(server) && port.Exists()
	})
	if !listening {
		return errors.New("it opened no port")
	}
	socket, err := websocket.Dial("ws://127.0.0.1:"+port.String()+"/session", "", ourOrigin)
	if err != nil {
		return err
	}
	f.socket = socket
	f.messages = json.NewDecoder(socket)
	_, err = f.call("session.new", object{"capabilities": object{}})
	if err != nil {
		return err
	}
	tab, err := f.call("browsingContext.create", object{"type": "tab"})
	if err != nil {
		return err
	}
	f.tab = tab.Get("context").Str
	_, err = f.call("session.subscribe", object{"events": []string{"log.entryAdded"}, "contexts": []string{f.tab}})
	return err
}

// quit lets Firefox end its own processes, which would otherwise go on writing to the profile.
func (f *firefox) quit(process *exec.Cmd) {
	kill := func() { _ = process.Process.Kill() }
	if f.socket == nil {
		kill()
	} else {
		_, _ = f.call("browser.close", object{})
		_ = f.socket.Close()
	}
	timer := time.AfterFunc(patience, kill)
	defer timer.Stop()
	_ = process.Wait()
}

// call sends a command, and reads events until its reply comes.
func (f *firefox) call(method string, params object) (gjson.Result, error) {
	f.lastID++
	_ = f.socket.SetDeadline(time.Now().Add(patience))
	err := websocket.JSON.Send(f.socket, object{"id": f.lastID, "method": method, "params": params})
	for err == nil {
		var raw json.RawMessage
		err = f.messages.Decode(&raw)
		message := gjson.ParseBytes(raw)
		switch {
		case message.Get("params.type").Str == "javascript":
			f.reported = append(f.reported, message.Get("params.text").Str)
		case message.Get("id").Int() != f.lastID:
		case message.Get("type").Str == "error":
			err = fmt.Errorf("%s: %s", method, message.Get("message").Str)
		default:
			return message.Get("result"), nil
		}
	}
	return gjson.Result{}, err
}

func (f *firefox) inTab(method string, params object) (gjson.Result, error) {
	params["context"] = f.tab
	return f.call(method, params)
}

func (f *firefox) faults() []string { return f.reported }

func (f *firefox) navigate(address string) error {
	_, err := f.inTab("browsingContext.navigate", object{"url": address, "wait": "complete"})
	return err
}

func (f *firefox) run(script string) (gjson.Result, error) {
	target := object{"context": f.tab}
	outcome, err := f.call("script.evaluate", object{"expression": script, "target": target, "awaitPromise": false})
	if outcome.Get("type").Str == "exception" {
		err = errors.New(outcome.Get("exceptionDetails.text").Str)
	}
	return outcome.Get("result"), err
}

func (f *firefox) evaluate(script string) (string, error) {
	result, err := f.run(script)
	return result.Get("value").Str, err
}

func (f *firefox) press(keys string) error {
	var strokes []object
	for key := range strings.SplitSeq(keys, "") {
		strokes = append(strokes, object{"type": "keyDown", "value": key}, object{"type": "keyUp", "value": key})
	}
	keyboard := object{"type": "key", "id": "keyboard", "actions": strokes}
	_, err := f.inTab("input.performActions", object{"actions": []object{keyboard}})
	return err
}

func (f *firefox) chooseFiles(selector string, paths []string) error {
	input, err := f.run(fmt.Sprintf("document.querySelector(%q)", selector))
	if err != nil {
		return err
	}
	_, err = f.inTab("input.setFiles", object{"element": object{"sharedId": input.Get("sharedId").Str}, "files": paths})
	return err
}

// dropFiles has a script raise the events, since BiDi cannot drag from outside the window.
func (f *firefox) dropFiles(paths []string) error {
	_, err := f.run(`document.body.insertAdjacentHTML('beforeend', '<input id="dragged" type="file" multiple>')`)
	if err != nil {
		return err
	}
	if err := f.chooseFiles("#dragged", paths); err != nil {
		return err
	}
	_, err = f.run(`{
		const input = document.getElementById('dragged');
		const dataTransfer = new DataTransfer();
		for (const file of input.files) dataTransfer.items.add(file);
		input.remove();
		for (const type of ['dragenter', 'dragover', 'drop']) {
			const event = new DragEvent(type, {dataTransfer, bubbles: true, cancelable: true});
			document.elementFromPoint(5, 5).dispatchEvent(event);
		}
	}`)
	return err
}

func (f *firefox) resize(width, height int) error {
	_, err := f.inTab("browsingContext.setViewport", object{"viewport": object{"width": width, "height": height}})
	return err
}

func (f *firefox) screenshot() ([]byte, error) {
	return f.capture("browsingContext.captureScreenshot", object{"origin": "document"})
}

func (f *firefox) print() ([]byte, error) { return f.capture("browsingContext.print", object{}) }

func (f *firefox) capture(method string, params object) ([]byte, error) {
	result, err := f.inTab(method, params)
	if err != nil {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(result.Get("data").Str)
}
