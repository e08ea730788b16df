package evidence

// formatVersion is the version of our additions to HAR 1.2.
const formatVersion = 1

// harLog and the types below it are HAR 1.2. Members that start with an
// underscore are our additions, as that format provides.
type harLog struct {
	Version   string     `json:"version"`
	Creator   harCreator `json:"creator"`
	Rungcheck *harExtras `json:"_rungcheck,omitzero"`
	Entries   []harEntry `json:"entries"`
}

type harCreator struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type harExtras struct {
	FormatVersion int `json:"format_version"`
	Subject
	Options Options `json:"options"`
}

type harEntry struct {
	Started  string     `json:"startedDateTime"`
	Time     float64    `json:"time"`
	Role     Role       `json:"_role,omitzero"`
	Failure  *Failure   `json:"_failure,omitzero"`
	Withheld *Withheld  `json:"_withheld,omitzero"`
	Reduced  bool       `json:"_reduced,omitzero"`
	Cache    struct{}   `json:"cache"`
	Timings  harTimings `json:"timings"`
	Request  harRequest `json:"request"`
	Response harReply   `json:"response"`
}

type harTimings struct {
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
	Receive float64 `json:"receive"`
}

type harMessage struct {
	HTTPVersion string     `json:"httpVersion"`
	Cookies     []struct{} `json:"cookies"`
	Headers     []harPair  `json:"headers"`
	HeadersSize int        `json:"headersSize"`
	BodySize    int        `json:"bodySize"`
}

type harRequest struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	harMessage
	QueryString []harPair `json:"queryString"`
	PostData    *harBody  `json:"postData,omitzero"`
}

type harReply struct {
	Status     int    `json:"status"`
	StatusText string `json:"statusText"`
	harMessage
	RedirectURL string     `json:"redirectURL"`
	Content     harContent `json:"content"`
}

type harContent struct {
	Size     int    `json:"size"`
	Encoding string `json:"encoding,omitzero"`
	harBody
}

type harBody struct {
	MimeType string `json:"mimeType"`
	Text     string `json:"text"`
}

type harPair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}
