package acceptance

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rungcheck/cmd/internal/scored"
	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/rungs"
)

func TestAShortSecretThatIsEchoedComesOutNowhere(t *testing.T) {
	for _, secret := range []string{"qzx", "qzx123", "Q!x"} {
		echo := fmt.Sprintf("bad token %[1]s, Bearer %[1]s, user:%[1]s, token_%[1]s9, %s", secret, base64Of(secret))
		for _, s := range []*seller{
			named(echo, fixtures.JSON),
			named("token_"+secret, fixtures.SSE),
			on(fixtures.Full(), "", status(401, echo, "X-Debug", echo)),
			on(fixtures.Full(), "get_products", result(fixtures.Prose(echo, true))),
		} {
			for _, given := range []probe.Credentials{{Token: secret}, {Username: "user", Password: secret}} {
				got := withCredentials(given, s).run(t)
				all := got.har + render(t, "json", got.Scorecard) + render(t, "html", got.Scorecard)
				if strings.Contains(all, secret) || strings.Contains(all, base64Of(secret)) {
					t.Errorf("%q came out of %s", secret, got.Name)
				}
			}
		}
	}
}

// standing is all that a scorecard concludes, without the words that it quotes.
func standing(card *rungs.Scorecard) string {
	text := fmt.Sprintln(card.Status, card.Ceiling, card.Possible, card.Scope, card.Partial, card.Transport)
	text += fmt.Sprintln(card.Release.Yardstick, len(card.Warnings), len(card.Groups))
	if card.Problem != nil {
		text += fmt.Sprintln(card.Problem.Reason)
	}
	for _, finding := range card.Checks {
		text += fmt.Sprintln(finding.ID, finding.Outcome, finding.Reason)
	}
	for _, product := range card.Products {
		text += fmt.Sprintln(product.ID, product.Ceiling)
	}
	return text
}

func sellersOfEveryKind() []*seller {
	disclaimed := fixtures.Full()
	disclaimed.Tool("update_media_buy").Schema["properties"].(object)["revision"] = object{
		"description": "This is not yet honored.",
	}
	return []*seller{
		over(fixtures.SSE), over(fixtures.LegacySSE), over(fixtures.Stateless), over(fixtures.A2A03),
		over(fixtures.A2A10), fixtures.Storefront(), twoPages(), disclaimed,
		on(fixtures.Full(), "get_products", result(fixtures.Prose("Authentication required", true))),
		on(fixtures.Full(), "get_products", payload(object{
			"products": oneProduct(),
			"errors":   []object{{"code": "X", "message": "some products are withheld"}},
		})),
	}
}

func TestAShortSecretBreaksNoProtocol(t *testing.T) {
	for _, s := range sellersOfEveryKind() {
		expected := standing(withToken(s).run(t).Scorecard)
		for _, secret := range []string{"1", "2.0", "id", "e", "/", "mcp", "a2a", "127", "data", "json", "true"} {
			request := probe.Request{Credentials: probe.Credentials{Token: secret}}
			if got := standing(trial{seller: s, request: request}.run(t).Scorecard); got != expected {
				t.Errorf("with the token %q:\n%s\nwant:\n%s", secret, got, expected)
			}
		}
	}
}

func TestNoWordOfTheEvidenceChangesAScoreByBeingTheSecret(t *testing.T) {
	pieces := regexp.MustCompile(`[a-z]{1,7}|[A-Z]{1,7}|[0-9.]{1,7}|\W`)
	for _, s := range sellersOfEveryKind() {
		plain := withToken(s).run(t)
		var secrets []string
		for _, x := range plain.record.Exchanges {
			secrets = append(secrets, pieces.FindAllString(x.URL+x.RequestBody+x.Body, -1)...)
		}
		slices.Sort(secrets)
		for _, secret := range slices.Compact(secrets) {
			if got := standing(scoreWithout(t, secret, plain.har)); got != standing(plain.Scorecard) {
				t.Errorf("%q changes the score over %s", secret, plain.Transport)
			}
		}
	}
}

func scoreWithout(t *testing.T, secret, har string) *rungs.Scorecard {
	t.Helper()
	record, err := evidence.ReadHAR(strings.NewReader(har))
	if err != nil {
		t.Fatal(err)
	}
	var redactor redact.Redactor
	redactor.Add(secret)
	for _, x := range record.Exchanges {
		x.Redact(&redactor)
	}
	result, err := scored.From(record, record.Options)
	if err != nil {
		t.Fatal(err)
	}
	return result.Card
}
