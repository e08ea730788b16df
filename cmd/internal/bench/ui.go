package main

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// inThePage starts the web page, and fetches a seller's scorecard from it.
func (b *bench) inThePage(address string) contender {
	c := b.rungcheck("ui, to the first scorecard", "ui", b.path("page"), "--no-open", "--addr", "127.0.0.1:0")
	c.before = func() error { return b.setAside("page") }
	c.talk = func(_ io.Writer, out *bufio.Reader) error {
		origin, err := out.ReadString('\n')
		if err != nil {
			return err
		}
		response, err := http.PostForm(strings.TrimSpace(origin)+"sellers", url.Values{"sellers": {address}})
		if err != nil {
			return err
		}
		return awaitScorecard(response)
	}
	return c
}

// pageTopBytes is how much of a page is kept, since this program must stay small: see peakMemory.
const pageTopBytes = 256 << 10

// awaitScorecard reads a page, and fetches it again until it shows a scorecard.
func awaitScorecard(response *http.Response) error {
	for range 5000 {
		page, err := io.ReadAll(io.LimitReader(response.Body, pageTopBytes))
		_, _ = io.Copy(io.Discard, response.Body)
		_ = response.Body.Close()
		if err != nil || strings.Contains(string(page), "highest you can verify") {
			return err
		}
		time.Sleep(2 * time.Millisecond)
		response, err = http.Get(response.Request.URL.String())
		if err != nil {
			return err
		}
	}
	_ = response.Body.Close()
	return errors.New("no scorecard came")
}
