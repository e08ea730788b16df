package plandir

import (
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/plaintext"
	"rungcheck/probe/discovery"
	"rungcheck/probe/redact"
	"rungcheck/report"
	"rungcheck/version"
	"rungcheck/wording"
)

// FormatVersion is the version of the folder's layout and of its manifest.
const FormatVersion = 1

// Limits on a plan.
const (
	MaxLines         = 2000
	maxManifestBytes = 16 << 20
)

// Manifest is the plan itself, and where each seller's files are.
type Manifest struct {
	FormatVersion int    `json:"format_version"`
	Title         string `json:"title,omitzero"`
	// Defaults are the cells of every line that leaves them blank.
	Defaults      discovery.Cells `json:"defaults,omitempty"`
	UnnoticedDays *int            `json:"unnoticed_days,omitzero"` // nil for the usual

	Lines []Line `json:"lines"`
	// Sellers has every seller that was ever given files, so that one which returns finds them.
	Sellers []Entry `json:"sellers"`
}

// Line is one buy, as it was typed. Its paths start from the plan's folder.
type Line struct {
	ID    string          `json:"id"`           // lasts through edits; it is given when the line is first saved
	Row   int             `json:"row,omitzero"` // in the sheet that it came from
	Cells discovery.Cells `json:"cells"`
	// Unread is why its row could not be read, which the cells may no longer show.
	// Clear it when a person has edited the line.
	Unread wording.Message `json:"unread,omitzero"`
	// Parties are those that the seller's exhibit names. Its first line gives them.
	Parties report.Parties `json:"parties,omitzero"`
	// Keychain says that its user asked the web page to keep the seller's secrets in the system's keychain.
	Keychain bool `json:"keychain,omitzero"`
}

// Entry says which seller a folder belongs to.
type Entry struct {
	Folder string `json:"folder"` // its name, within the folder of sellers

	Key     string `json:"key"` // of the seller's listing, without its secrets
	Name    string `json:"name"`
	Address string `json:"address"`
	Tenant  string `json:"tenant,omitzero"`
	Account string `json:"account,omitzero"`

	// Asked is a digest of the question that the evidence answers: the address, the caller and the brief.
	// It may be there before the evidence is.
	Asked string `json:"asked,omitzero"`
	// Blank is the digest of the answers file as it was written to be filled in.
	Blank string `json:"blank_answers,omitzero"`
}

// Line returns the line with an id, to read or to change, or nil.
func (m *Manifest) Line(id string) *Line {
	i := slices.IndexFunc(m.Lines, func(line Line) bool { return line.ID == id })
	if i < 0 {
		return nil
	}
	return &m.Lines[i]
}

// AddLine puts a line at the end, and returns its id.
func (m *Manifest) AddLine(cells discovery.Cells) string {
	id := newID()
	m.Lines = append(m.Lines, Line{ID: id, Cells: cells})
	return id
}

// WithDefaults returns a copy of a line's cells, with the blank ones filled in.
func (m *Manifest) WithDefaults(line discovery.Cells) discovery.Cells {
	filled := discovery.Cells{}
	maps.Copy(filled, line)
	for column, text := range m.Defaults {
		if strings.TrimSpace(filled[column]) == "" {
			filled[column] = text
		}
	}
	return filled
}

func newID() string { return strings.ToLower(rand.Text()[:10]) }

// Settle readies a manifest to be stored or used: it takes out every secret, and gives
// each line an id of its own. It fails on a plan that is past the limit.
func (m *Manifest) Settle() error {
	if len(m.Lines) > MaxLines {
		return wording.Errorf("a plan holds at most %d lines, and this has %d; split it", MaxLines, len(m.Lines))
	}
	m.FormatVersion = FormatVersion
	m.Title = redact.URLsIn(m.Title)
	m.Defaults = discovery.WithoutSecrets(m.Defaults)
	taken := map[string]bool{"": true}
	for i := range m.Lines {
		line := &m.Lines[i]
		line.Cells = discovery.WithoutSecrets(line.Cells)
		for _, party := range []*string{&line.Parties.Buyer, &line.Parties.Seller, &line.Parties.Reference} {
			*party = redact.URLsIn(*party)
		}
		if taken[line.ID] {
			line.ID = newID()
		}
		taken[line.ID] = true
	}
	return nil
}

func readManifest(r io.Reader) (*Manifest, error) {
	text, err := plaintext.Read(r, maxManifestBytes)
	if err != nil {
		return nil, err
	}
	// A later format may not fit this one's types, so its version is read first.
	var head struct {
		FormatVersion int `json:"format_version"`
	}
	if err := json.Unmarshal([]byte(text), &head); err != nil {
		return nil, damaged(text, err)
	}
	if err := version.CheckFormat("plan", head.FormatVersion, FormatVersion); err != nil {
		return nil, err
	}
	var m Manifest
	if err := json.Unmarshal([]byte(text), &m, json.RejectUnknownMembers(true)); err != nil {
		return nil, damaged(text, err)
	}
	if m.FormatVersion < 1 {
		return nil, wording.Errorf("it is not a plan that rungcheck saved; %s", AnotherFolder)
	}
	return &m, m.checkFolders()
}

// checkFolders refuses names that would lead out of the folder, or give two sellers one set of files.
func (m *Manifest) checkFolders() error {
	taken := map[string]bool{}
	for i, entry := range m.Sellers {
		if !isSafeName(entry.Folder) || taken[foldName(entry.Folder)] {
			return wording.Errorf("the folder of seller %d is not a plain name of its own; correct it", i+1)
		}
		taken[foldName(entry.Folder)] = true
	}
	return nil
}

func (m *Manifest) encode() (string, error) {
	text, err := json.Marshal(m, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if len(text) >= maxManifestBytes {
		return "", wording.Errorf("a plan holds at most %s of text; split it", plaintext.Size(maxManifestBytes))
	}
	return string(text) + "\n", err
}

// content is the same for lines with the same cells.
func (l Line) content() string { return fmt.Sprintf("%q", l.Cells) }
