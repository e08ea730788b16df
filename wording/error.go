package wording

// worded is an error that can be put in a reader's own words.
type worded interface {
	error
	Message() Message
}

// Errorf returns an error that is worded last, like Say. It wraps every value that
// is an error, so its format takes %s for them and never %w.
func Errorf(format string, values ...any) error {
	return &messageError{Say(format, values...)}
}

// Of returns what an error has to say.
func Of(err error) Message {
	switch err := err.(type) { //nolint:errorlint // only the outermost error has the whole message
	case worded:
		return err.Message()
	default:
		return Verbatim(err.Error())
	}
}

// Explain returns an error in the reader's words.
func (r Reader) Explain(err error) string { return r.Word(Of(err)) }

type messageError struct{ message Message }

func (e *messageError) Error() string    { return e.message.String() }
func (e *messageError) Message() Message { return e.message }

func (e *messageError) Unwrap() []error {
	if e.message.IsZero() {
		return nil
	}
	var causes []error
	for _, value := range e.message.values {
		if cause, ok := value.(error); ok {
			causes = append(causes, cause)
		}
	}
	return causes
}
