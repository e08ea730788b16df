// Package pattern compiles a regular expression when it is first used, which keeps start-up quick.
package pattern

import (
	"regexp"
	"sync"
)

// Lazy returns a function that gives the compiled expression. That panics if it is not valid.
func Lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// AnyCase is Lazy for an expression that ignores case.
func AnyCase(expression string) func() *regexp.Regexp { return Lazy(`(?i)` + expression) }
