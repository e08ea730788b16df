package command

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"unsafe"
)

func control(t *testing.T, file *os.File, request uintptr) (value uint32) {
	t.Helper()
	if _, _, err := syscall.Syscall(syscall.SYS_IOCTL, file.Fd(), request, uintptr(unsafe.Pointer(&value))); err != 0 {
		t.Fatal(err)
	}
	return value
}

// atATerminal runs a line with a terminal for all three streams, at which something is typed.
// A line that ends in "> FILE" has its standard output taken away from the terminal.
func atATerminal(t *testing.T, home, line, typed string) screen {
	t.Helper()
	person, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Skip("there are no terminals here:", err)
	}
	defer person.Close()
	control(t, person, syscall.TIOCSPTLCK)
	name := fmt.Sprint("/dev/pts/", control(t, person, syscall.TIOCGPTN))
	tty, err := os.OpenFile(name, os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	shown := make(chan string)
	go func() {
		text, _ := io.ReadAll(person) // it ends in an error when the terminal is closed
		shown <- string(text)
	}()
	fmt.Fprintln(person, typed)
	env := map[string]string{"HOME": home}
	system := System{Stdin: tty, Stdout: tty, Stderr: tty, Getenv: func(name string) string { return env[name] }}
	line, _, redirected := strings.Cut(line, ">")
	if redirected {
		system.Stdout = io.Discard
	}
	args := strings.Fields(line)
	code := Run(t.Context(), args, system)
	_ = tty.Close()
	return screen{args: args, out: <-shown, code: code}
}

// None of the secrets exists, so no row is ever probed.
func TestAListAsksOnceBeforeItUsesASecret(t *testing.T) {
	const question = "for the first time"
	const list = "url,token_env,oauth_token_url,oauth_client_id,oauth_secret_file\n" +
		"https://north.example/mcp,NORTH_TOKEN\n" +
		"http://127.0.0.1:1/mcp,LOCAL_TOKEN\n" +
		"http://localhost:1/mcp,,https://id.example/token,me,secret.txt\n"
	save := func(text string) {
		if err := os.WriteFile("list.csv", []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, line := range []string{"probe --list list.csv", "sweep list.csv --out out", "plan list.csv --out out"} {
		home := t.TempDir()
		t.Chdir(t.TempDir())
		save(list)
		refused := atATerminal(t, home, line, "").want(t, ExitUsage,
			"$NORTH_TOKEN at https://north.example", "/secret.txt at https://id.example", "nothing was sent")
		lacks(t, refused.out, "LOCAL_TOKEN")
		if _, err := os.Stat("out"); err == nil {
			t.Errorf("%s kept a list that was refused", line)
		}
		atATerminal(t, home, line+" > report.txt", "no").want(t, ExitUsage, question, "nothing was sent")
		lacks(t, shell{}.run(t, strings.Fields(line)...).err, question)

		lacks(t, atATerminal(t, home, line, "yes").want(t, ExitUsage, question).out, "nothing was sent")
		lacks(t, atATerminal(t, home, line, "").out, question)
		remembered := readFile(t, filepath.Join(home, ".local/share/rungcheck", allowedFile))
		if !strings.HasSuffix(remembered, "\nhttps://north.example \"$NORTH_TOKEN\"\n") {
			t.Errorf("it remembers:\n%s", remembered)
		}

		save(strings.Replace(list, "north.example", "elsewhere.example", 1))
		moved := atATerminal(t, home, line, "no").want(t, ExitUsage, "$NORTH_TOKEN at https://elsewhere.example")
		lacks(t, moved.out, "id.example")
	}
}
