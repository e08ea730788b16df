package web

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"testing"
	"testing/synctest"
	"time"

	"rungcheck/probe/discovery/internal/webtest"
)

func get(ctx context.Context, transport webtest.Transport) error {
	fetch := Fetch{Transport: transport, Limit: 1 << 10, Timeout: time.Minute}
	_, err := fetch.Get(ctx, &url.URL{Scheme: "https", Host: "r.example"})
	return err
}

func TestABusyServerIsAskedOnceMore(t *testing.T) {
	tests := []struct {
		name, header      string
		refusals, calls   int
		deadline, elapsed time.Duration
		wantErr           string
	}{
		{"seconds", "5", 1, 2, time.Hour, 5 * time.Second, ""},
		{"date", "Sat, 01 Jan 2000 00:00:09 GMT", 1, 2, time.Hour, 9 * time.Second, ""},
		{"only once", "5", 9, 2, time.Hour, 5 * time.Second, "HTTP 429"},
		{"too long", "3600", 1, 1, 2 * time.Hour, 0, "a wait of 1h"},
		{"past the deadline", "30", 1, 1, time.Second, 0, "a wait of 30s"},
		{"not given", "", 1, 1, time.Hour, 0, "HTTP 429"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), tt.deadline)
				defer cancel()
				start := time.Now()
				calls := 0
				err := get(ctx, func(*http.Request) (*http.Response, error) {
					calls++
					if calls <= tt.refusals {
						header := http.Header{"Retry-After": {tt.header}}
						return webtest.Respond(http.StatusTooManyRequests, header, ""), nil
					}
					return webtest.Respond(http.StatusOK, nil, "{}"), nil
				})
				if tt.wantErr != "" {
					webtest.WantError(t, err, tt.wantErr)
				} else if err != nil {
					t.Error(err)
				}
				if calls != tt.calls || time.Since(start) != tt.elapsed {
					t.Errorf("%d calls in %s, want %d in %s", calls, time.Since(start), tt.calls, tt.elapsed)
				}
			})
		})
	}
}

func TestAHungServerTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := get(t.Context(), func(request *http.Request) (*http.Response, error) {
			<-request.Context().Done()
			return nil, request.Context().Err()
		})
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}
