package redact

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func numbers(from, to int) []string {
	var list []string
	for n := from; n < to; n++ {
		list = append(list, strconv.Itoa(n))
	}
	return list
}

func redactorOf(secrets ...string) *Redactor {
	var r Redactor
	r.Add(secrets...)
	return &r
}

func TestASecretIsFoundHoweverItIsRepeated(t *testing.T) {
	const token = "Zq8/Lm4+Rv7&Xy2"
	for name, echo := range map[string]string{
		"plainly":          token,
		"percent-encoded":  url.QueryEscape(token),
		"escaped for JSON": `\u005aq8\/Lm4\u002BRv7\u0026Xy2`,
		"escaped twice":    `Zq8\\/Lm4\\u002bRv7&Xy2`,
		"escaped for HTML": "Zq8/Lm4+Rv7&amp;Xy2",
		"in base64":        base64.StdEncoding.EncodeToString([]byte(token)),
	} {
		if got := redactorOf(token).Text("bad " + echo + "."); got != "bad REDACTED." {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestASecretPastedWithInvisibleCharactersIsFoundWithoutThem(t *testing.T) {
	for _, pasted := range []string{
		"\ufeffZq8Lm4Rv7", "Zq8\u200bLm4Rv7", "Zq8Lm4Rv7\u00a0", "Zq8Lm4\u00adRv7 ", "\tZq8Lm4Rv7",
	} {
		if got := redactorOf(pasted).Text("bad:Zq8Lm4Rv7"); got != "bad:REDACTED" {
			t.Errorf("%q: %s", pasted, got)
		}
	}
}

func TestRedactionLeavesWhatIsScored(t *testing.T) {
	for address, reply := range map[string]string{
		"?code=75000":                   `{"cancellation_fee":{"type":"fixed_fee","amount":75000}}`,
		"?key=75000":                    `{"text":"{\"amount\": \"75000\", \"rate\": 0.75000}"}`,
		"?token=10000000":               `{"max_delta_amount":{"amount":10000000},"total_count":10000000}`,
		"?auth=true":                    `{"annotations":{"readOnlyHint":true}}`,
		"?sig=2027":                     `{"latest_result":"2027"}`,
		"?key=cancel":                   `{"action":"cancel","allowed_statuses":["active","cancel"]}`,
		"?mode=conditional_self_serve":  `{"modes":["self_serve","conditional_self_serve"]}`,
		"?include=cancellation_policy":  `{"cancellation_policy" : {}}`,
		"?secret=allowed_":              `{"allowed_actions":[]}`,
		"?tool=get_adcp_capabilities":   `{"tools":[{"name":"get_adcp_capabilities"}]}`,
		"?agent=north-media-group-us":   `{"product_id":"north-media-group-us-ctv"}`,
		"?agent=north-media-group-2027": `{"product_id":"north-media-group-2027-ctv"}`,
		"/p/" + hexKey:                  `{"product_id":"` + hexKey + `:ctv"}`,
		"?desk=Zq8Lm4Rv7Xy2":            `{"text":"{\"product_id\": \"ctv-Zq8Lm4Rv7Xy2\"}"}`,
	} {
		var r Redactor
		r.AddURL("https://sales.example/mcp" + address)
		if got := r.Text(reply); got != reply {
			t.Errorf("%s gives %s", address, got)
		}
	}
}

func TestOnlyAGuessedSecretStaysInAProductsID(t *testing.T) {
	var r Redactor
	r.AddURL("https://sales.example/p/" + hexKey + "/mcp?key=Ab9Cd3Ef6Gh1")
	r.AddHeader("X-Desk", "desk2027x")
	r.AddHeader("X-Partner", "Zq8Lm4Rv7Xy2")
	r.Add("Zq8Lm4Rv7Xy2") // it came from the environment
	for id, want := range map[string]string{
		hexKey + ":ctv":    hexKey + ":ctv",
		"desk2027x:ctv":    "desk2027x:ctv",
		"Ab9Cd3Ef6Gh1:ctv": "**:ctv",
		"Zq8Lm4Rv7Xy2:ctv": "*:ctv",
	} {
		if got := masked(r.ProductID(id)); got != want {
			t.Errorf("%s gives %s", id, got)
		}
	}
	reply := `{"product_id":"ctv","cursor":"` + hexKey + `","message":"desk2027x"}`
	if got := masked(r.Text(reply)); got != `{"product_id":"ctv","cursor":"**","message":"*"}` {
		t.Errorf("elsewhere it gives %s", got)
	}
}

func TestASecretThatASellerCutsShort(t *testing.T) {
	for reply, want := range map[string]string{
		"bad Zq8Lm4Rv7Xy2...":          "bad REDACTED..", // the first dot is the secret's own
		"bad Zq8Lm4Rv7Xy2.Ab…":         "bad REDACTED…",
		"Zq8Lm4Rv7-ctv, Zq8Lm4Rv7****": "Zq8Lm4Rv7-ctv, REDACTED****",
	} {
		if got := redactorOf("Zq8Lm4Rv7Xy2.Ab9Cd3Ef").Text(reply); got != want {
			t.Errorf("%s gives %s", reply, got)
		}
	}
}

func TestAddressesWhoseSecretCouldBeGuessed(t *testing.T) {
	for rest, want := range map[string]bool{
		"/mcp?key=4711":                   true,
		"/keys/north/mcp":                 true,
		"/mcp?password=a-very-long-one-1": true,
		"/token/" + hexKey:                false,
		"/mcp?tenant=north":               false,
	} {
		if IsGuessable("https://sales.example"+rest) != want {
			t.Errorf("%s: want %t", rest, want)
		}
	}
}

func TestASecretThatCouldBeATermIsStillRemovedElsewhere(t *testing.T) {
	for reply, want := range map[string]string{
		`{"amount":75000,"message":"code 75000 is wrong"}`: `{"amount":75000,"message":"code REDACTED is wrong"}`,
		`{"amount":75000,"network":75000}`:                 `{"amount":75000,"network":1}`,
		`{"name":"Agent 75000"}`:                           `{"name":"Agent REDACTED"}`,
		`no such code as 75000`:                            `no such code as REDACTED`,
	} {
		if got := redactorOf("75000").Text(reply); got != want {
			t.Errorf("%s gives %s", reply, got)
		}
	}
}

func TestAKeyFromTheAddressCanBeRestoredAndNoOtherSecret(t *testing.T) {
	const origin = "https://sales.example"
	r := redactorOf("Zq8Lm4Rv7")
	r.AddURL("https://sales.example/token/" + hexKey + "/sse")
	link := "https://sales.example/token/" + hexKey + "/messages"
	recorded := r.Text(link)
	if recorded != URL(link) || r.Restore(origin, recorded) != link || Unrecoverable(recorded) {
		t.Errorf("recorded %s, and restored %s", recorded, r.Restore(origin, recorded))
	}
	if got := r.Restore("https://other.example", recorded); got != recorded {
		t.Errorf("another origin would be sent %s", got)
	}
	cursor := base64.StdEncoding.EncodeToString([]byte("2:" + hexKey + ":end"))
	if recorded := r.Text(cursor); recorded == cursor || r.Restore(origin, recorded) != cursor {
		t.Errorf("a cursor was recorded as %s", recorded)
	}
	if recorded := r.Text("Zq8Lm4Rv7"); r.Restore(origin, recorded) != Redacted || !Unrecoverable(recorded) {
		t.Errorf("a token came back as %s", r.Restore(origin, recorded))
	}
}

func TestASecretThatASellerIssued(t *testing.T) {
	var r Redactor
	r.AddIssued("Zq8/Lm4+Rv7Xy2")
	r.AddIssued("north-media-group-us")
	const reply = `{"message":"Zq8/Lm4+Rv7Xy2 Zq8\/Lm4+Rv7Xy2 Zq8%2FLm4%2BRv7Xy2",` +
		`"product_id":"north-media-group-us-ctv"}`
	if got := masked(r.Text(reply)); got != `{"message":"** ** **","product_id":"north-media-group-us-ctv"}` {
		t.Errorf("got %s", got)
	}
}

func TestHeaders(t *testing.T) {
	var r Redactor
	r.AddHeader("x-partner", "blue")
	r.AddHeader("X-Adcp-Tenant", "north")
	for name, tc := range map[string]struct{ value, want string }{
		"X-Partner":     {"blue", "*"},
		"X-Adcp-Tenant": {"north", "north"},
		"Set-Cookie":    {"sid=1", "*"},
		"Location":      {"/login?access_token=abc#id_token=def", "/login?access_token=**"},
		"Refresh":       {"0; url=https://id.example/?code=abc", "0; url=https://id.example/?code=**"},
	} {
		if got := r.Header(http.Header{name: {tc.value}}).Get(name); masked(got) != tc.want {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func FuzzRedactor(f *testing.F) {
	f.Add("s3cret/+token", `before \`, `after"`)
	f.Add(" leading space", "0", "")
	f.Add("looks%25escaped", "", "")
	f.Fuzz(func(t *testing.T, secret, before, after string) {
		unprintable := func(r rune) bool { return r < ' ' || r > '~' }
		if couldBeTerm(secret) || strings.ContainsFunc(secret, unprintable) {
			return
		}
		if strings.ContainsAny(secret[:1]+secret[len(secret)-1:], Redacted) {
			return // its ends could be made again from what replaces it
		}
		r := redactorOf(secret)
		quoted, _ := json.Marshal(before + " " + secret + " " + after)
		var decoded string
		err := json.Unmarshal([]byte(r.Text(string(quoted))), &decoded)
		if err == nil && strings.Contains(decoded, secret) {
			t.Errorf("%q survives in %s", secret, quoted)
		}
		for _, form := range []string{secret, url.QueryEscape(secret)} {
			got := r.Text(before + form + after)
			if strings.Contains(got, form) && utf8.ValidString(before+after) || !utf8.ValidString(got) {
				t.Errorf("%q survives as %q", secret, got)
			}
		}
	})
}

func BenchmarkASessionIDChosenToBeSlow(b *testing.B) {
	var r Redactor
	r.AddIssued(strings.Repeat("a", 4<<10) + "b")
	reply := strings.Repeat("a", 1<<20) + "b"
	b.SetBytes(int64(len(reply)))
	for b.Loop() {
		r.Text(reply)
	}
}

func BenchmarkAReplyWithNoSecret(b *testing.B) {
	r := redactorOf("Zq8Lm4Rv7Xy2Ab9Cd3Ef")
	reply := strings.Repeat(`{"product_id":"ctv","name":"Zone \"A\", 10% off"},`, 1000)
	b.SetBytes(int64(len(reply)))
	for b.Loop() {
		r.Text(reply)
	}
}

func TestWordsThatLookLikeKeys(t *testing.T) {
	for word, want := range map[string]bool{
		hexKey:                   true,
		"sk_live_abcdefghijkl":   true,
		"Zq8Lm4Rv7Xy2":           true,
		"NORTH_MEDIA_API_TOKEN":  false,
		"north-media-group-2027": false,
		"sales.example":          false,
	} {
		if LooksLikeKey(word) != want {
			t.Errorf("%s: want %t", word, want)
		}
	}
}

func TestAShortSecretIsFoundHoweverItIsRepeated(t *testing.T) {
	for _, secret := range []string{"q", "7", "qz", "42", "abc", "4711", "abc123", "hunter2", "p@ss", `a"b`, "true"} {
		var r Redactor
		r.AddHeader("Authorization", "Bearer "+secret)
		for _, around := range []string{
			"%s", "bad token %s.", "Bearer %s", "user:%s", "token_%s", "key-%s-x", `token "%s": no`, "line\n%s",
			"see https://sales.example/help?token=%s",
		} {
			echo := fmt.Sprintf(around, secret)
			want := fmt.Sprintf(around, Redacted)
			for form, wrap := range map[string]func(string) string{
				"prose":         func(text string) string { return text },
				"JSON":          func(text string) string { return object("message", text) },
				"JSON in JSON":  func(text string) string { return object("text", object("error", text)) },
				"after a term":  func(text string) string { return object("status", "failed") + " " + text },
				"a loose field": func(text string) string { return object("status", "refused: "+text) },
				"an event":      func(text string) string { return "id: 7\ndata: " + object("message", text) + "\n\n" },
			} {
				if got := r.Text(wrap(echo)); got != wrap(want) {
					t.Errorf("%q in %s gives %s", secret, form, got)
				}
			}
		}
		for _, plain := range []string{secret, "Bearer " + secret} {
			encoded := base64.StdEncoding.EncodeToString([]byte(plain))
			if got := r.Text("got " + encoded); !strings.Contains(got, Redacted) {
				t.Errorf("%q in base64 gives %s", plain, got)
			}
		}
	}
}

func object(name, value string) string {
	text, _ := json.Marshal(map[string]string{name: value})
	return string(text)
}

func TestAShortSecretIsToldFromChance(t *testing.T) {
	for _, tc := range []struct{ secret, text, want string }{
		{"abc", "token_abc123 xabcx", "token_*123 x*x"},
		{"abc123", `{"name":"token_abc123","abc123":"expired"}`, `{"name":"token_*","*":"expired"}`},
		{"abc", "/denied/abc?why=bad_abc", "/denied/*?why=bad_*"},
		{"abc", "https://user:abc@abc.example/", "https://user:*@abc.example/"},
		{"\ufeffabc\u200b", "bad abc", "bad *"},
		{"e", "the seller sent e", "the seller sent *"},
		{"1", `{"id":1,"message":"3.1 or 10, not 1"}`, `{"id":1,"message":"3.1 or 10, not *"}`},
		{"1", "data: /messages?sessionId=1\n", "data: /messages?sessionId=1\n"},
		{"2.0", `{"jsonrpc":"2.0","error":"bad 2.0"}`, `{"jsonrpc":"2.0","error":"bad *"}`},
		{"id", "id: 4\ndata: {\"id\":4,\ndata: \"error\":\"id\"}", "id: 4\ndata: {\"id\":4,\ndata: \"error\":\"*\"}"},
		{"auth", "authentication required", "authentication required"},
		{"test", `{"name":"Contest test"}`, `{"name":"Contest *"}`},
		{"nab", `{"message":"a\nab"}`, `{"message":"a\nab"}`},
		{"ACT", "ACT, REDACTED", "*, *"},
		{"yet", `{"inputSchema":{"description":"not yet"}}`, `{"inputSchema":{"description":"not yet"}}`},
	} {
		if got := masked(redactorOf(tc.secret).Text(tc.text)); got != tc.want {
			t.Errorf("%q in %s gives %s", tc.secret, tc.text, got)
		}
	}
}

func TestAHeadersValueIsRemovedThoughItLooksLikeNoKey(t *testing.T) {
	var r Redactor
	r.AddHeader("X-Partner", "Bluebell")
	const reply = `{"name":"Bluebell Media","product_id":"Bluebell-ctv","message":"no partner Bluebell"}`
	if got := masked(r.Text(reply)); got != strings.Replace(reply, "partner Bluebell", "partner *", 1) {
		t.Errorf("got %s", got)
	}
}

func FuzzAShortSecretLeavesJSONValid(f *testing.F) {
	f.Add("1", `{"id":1,"a":[1,10,"1"],"text":"{\"b\":\"\\u0031 1\"}"}`)
	f.Add("\x00", "0")
	f.Add(`",`, `[{"a":"x\",y","b":true}]`)
	f.Fuzz(func(t *testing.T, secret, reply string) {
		got := redactorOf(secret).Text(reply)
		if len(secret) < shortestKey && json.Valid([]byte(reply)) && startOfJSON(reply) == 0 && !json.Valid([]byte(got)) {
			t.Errorf("%q turns %s into %s", secret, reply, got)
		}
	})
}

func BenchmarkASecretOfOneCharacter(b *testing.B) {
	r := redactorOf("e")
	reply := "[" + strings.Repeat(`{"product_id":"ctv","name":"Zone \"A\", 10% off"},`, 1000) + "{}]"
	b.SetBytes(int64(len(reply)))
	for b.Loop() {
		r.Text(reply)
	}
}

func TestAHeadersValueStaysInANameOnlyIfItCouldBePartOfOne(t *testing.T) {
	for _, test := range []struct{ header, value, want string }{
		{"X-Partner", "Blue Bell", "News for Blue Bell"},
		{"X-Season", "2027", "News for 2027"},
		{"X-Partner", "739184", "News for *"},
		{"X-Partner", "p@ss w/rd", "News for *"},
		{"X-Pin", "7391", "News for *"},
		{"X-Pwd", "hunter", "News for *"},
	} {
		var r Redactor
		r.AddHeader(test.header, test.value)
		if got := masked(r.Text(`{"name":"News for ` + test.value + `"}`)); got != `{"name":"`+test.want+`"}` {
			t.Errorf("%s: %s gives %s", test.header, test.value, got)
		}
	}
}

func TestCouldStandFor(t *testing.T) {
	for _, test := range []struct {
		redacted, text string
		want           bool
	}{
		{"North", "North", true},
		{"North", "North East", false},
		{"REDACTED-c2 TV", "REDACTED TV", true},
		{"REDACTED-c2 TV", "North Radio", false},
		{"North (REDACTED-84acd64c)", "North (zq7)", true},
		{"North (REDACTED)", "South (zq7)", false},
		{"REDACTED and REDACTED TV", "a and b TV", true},
		{"REDACTED and REDACTED TV", "a or b TV", false},
		{"TV REDACTED TV", "TV TV", false},
	} {
		if got := CouldStandFor(test.redacted, test.text); got != test.want {
			t.Errorf("%q for %q: got %v", test.redacted, test.text, got)
		}
	}
}
