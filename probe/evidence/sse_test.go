package evidence

import (
	"slices"
	"strings"
	"testing"
)

func TestReadingEvents(t *testing.T) {
	const stream = "\ufeff: comment\r\n\r\nevent: endpoint\r\ndata:/messages\r\n\r\n" +
		"id: 7\nretry: 10\ndata: one\ndata: two"
	want := []Event{{Name: "endpoint", Data: "/messages"}, {ID: "7", Retry: "10", Data: "one\ntwo"}}
	if got := slices.Collect(Events(stream)); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzEvents(f *testing.F) {
	f.Add("one\ntwo", ": comment\r\n\r\n")
	f.Fuzz(func(t *testing.T, data, before string) {
		if data == "" || data[0] == '\n' || strings.Contains(data, "\r") {
			return
		}
		events := slices.Collect(Events(before + "\n\n" + Event{Data: data}.text()))
		if got := events[len(events)-1].Data; got != data {
			t.Errorf("read %q, want %q", got, data)
		}
	})
}
