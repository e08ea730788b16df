package evidence

import (
	"net/http"
	"testing"
	"time"
)

func TestRetryAfter(t *testing.T) {
	now := time.Date(2027, 1, 2, 9, 0, 0, 0, time.UTC)
	const halfAMinuteOn = "Sat, 02 Jan 2027 09:00:30 GMT"
	for _, tc := range []struct {
		value, date string
		want        time.Duration
		ok          bool
	}{
		{value: "120", want: 2 * time.Minute, ok: true},
		{value: halfAMinuteOn, want: 30 * time.Second, ok: true},
		{value: halfAMinuteOn, date: "Sat, 02 Jan 2027 09:00:20 GMT", want: 10 * time.Second, ok: true},
		{value: "Fri, 01 Jan 2027 09:00:00 GMT", ok: true},
		{value: "-1"},
		{value: "soon"},
		{},
	} {
		got, ok := RetryAfter(http.Header{"Retry-After": {tc.value}, "Date": {tc.date}}, now)
		if got != tc.want || ok != tc.ok {
			t.Errorf("%q at %q gives %s, %t", tc.value, tc.date, got, ok)
		}
	}
}
