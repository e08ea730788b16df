package budget

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestWaitingForAdmissionIsNotCountedAgainstTheSeller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		started := time.Now()
		b := New(time.Minute, func(context.Context) { time.Sleep(time.Hour) })
		ctx, stop := b.Start(t.Context())
		defer stop()
		for range 2 {
			if err := b.SpendBytes(ctx, LargeSeller+1); err != nil {
				t.Fatal(err)
			}
		}
		<-ctx.Done()
		if took := time.Since(started); took != time.Hour+time.Minute {
			t.Errorf("the probe ended after %s", took)
		}
	})
}

func TestAPauseMustLeaveTimeForTheRetry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := New(time.Minute, nil)
		if b.Pause(t.Context(), time.Minute) || b.Elapsed() != 0 {
			t.Error("it waited out the whole time")
		}
		if !b.Pause(t.Context(), time.Second) || b.Elapsed() != time.Second {
			t.Errorf("it waited %s of the second that was asked for", b.Elapsed())
		}
	})
}

func TestTheLastRequestAndByteAreAllowed(t *testing.T) {
	b := New(time.Minute, nil)
	for range maxRequests {
		if err := b.SpendRequest(); err != nil {
			t.Fatal(err)
		}
	}
	if err := b.SpendBytes(t.Context(), maxTotalBytes); err != nil {
		t.Fatal(err)
	}
	if b.SpendRequest() == nil || b.SpendBytes(t.Context(), 1) == nil {
		t.Error("one more was allowed too")
	}
}
