// Package answers reads, checks and writes the answers file: what a seller has put in
// writing, what it said on the call, and the buyer's own plan.
//
// A File holds everything as it was typed, mistakes included. Parse makes one from YAML,
// and the web page from its form. Check turns it into typed terms, and Write into YAML again.
package answers

import (
	"slices"
	"strconv"

	"rungcheck/rungs/terms"
	"rungcheck/typed"
)

// formatVersion is the version of the answers file.
const formatVersion = 1

// Limits on an answers file.
const (
	MaxBytes      = 1 << 20
	MaxEntries    = 500 // in one section, and in one list
	maxValueBytes = 8 << 10
)

// File is an answers file as it was typed.
type File struct {
	sections map[Section][]Entry
	unread   Problems
}

// Entry is one item of a section. A key that it lacks is blank.
type Entry map[Key]Value

// Value is one typed value. A list is one text, as typed.List reads it.
type Value struct {
	Text string
	Line int // 0 if it did not come from YAML
}

// Entries returns a section's entries. They are the file's own, and may be changed in place.
func (f *File) Entries(section Section) []Entry { return f.sections[section] }

// Add puts an entry at the end of a section.
func (f *File) Add(section Section, entry Entry) {
	f.Set(section, append(f.Entries(section), entry))
}

// Set replaces a section's entries.
func (f *File) Set(section Section, entries []Entry) {
	if f.sections == nil {
		f.sections = map[Section][]Entry{}
	}
	f.sections[section] = entries
}

// only returns the entry of a section that is no list.
func (f *File) only(section Section) Entry {
	entries := f.Entries(section)
	if len(entries) == 0 {
		return nil
	}
	return entries[0]
}

// Unread returns the mistakes in the parts of the YAML that the file could not hold,
// such as a misspelt key. Check reports them too.
func (f *File) Unread() error { return f.unread.Err() }

// Blank returns an entry that only says what it is about: a question's number, a field or an action.
func Blank(section Section, subject string) Entry {
	if section.Subject() == "" {
		return Entry{}
	}
	return Entry{section.Subject(): {Text: subject}}
}

// Section is a part of the file, by its key.
type Section string

// The sections. Head and OwnPlan have one entry each, and the others are lists.
const (
	Head         Section = "" // the keys that name the format and the seller
	Questions    Section = "questions"
	ToolFields   Section = "tool_fields"
	Actions      Section = "actions"
	Tolerances   Section = "tolerances"
	Cancellation Section = "cancellation"
	OwnPlan      Section = "plan"
)

// Sections lists those that follow the head, in the file's order.
func Sections() []Section {
	return []Section{Questions, ToolFields, Actions, Tolerances, Cancellation, OwnPlan}
}

// Key names a value in an entry. Each terms.Bound is the key of a tolerance too.
type Key string

// The keys.
const (
	KeyFormatVersion Key = "format_version"
	KeySeller        Key = "seller"
	KeyTenant        Key = "tenant"
	KeyAccount       Key = "account"
	// These two tell apart sellers at one address that differ only in their credentials. See File.TakenOn.
	KeyPlanLine Key = "plan_line"
	KeyPlanName Key = "plan_name"

	KeyNumber        Key = "number"
	KeyAnswer        Key = "answer"
	KeyField         Key = "field"
	KeySupported     Key = "supported"
	KeyAction        Key = "action"
	KeyModes         Key = "modes"
	KeyDoneWithin    Key = "done_within"
	KeyMinimumNotice Key = Key(terms.MinimumNotice)
	KeyNotice        Key = "notice"
	KeyFee           Key = "fee"
	KeyPercent       Key = "percent"
	KeyAmount        Key = "amount"

	KeyProducts  Key = "products"
	KeySource    Key = "source"
	KeyInWriting Key = "in_writing"
	KeyDate      Key = "date"
	KeyExpires   Key = "expires"

	KeyTotal          Key = "total"
	KeyThreshold      Key = "reallocation_threshold"
	KeyUnlimited      Key = "reallocation_unlimited"
	KeyHumanReview    Key = "human_review_required"
	KeyGovernanceMode Key = "governance_mode"
)

// isList reports whether a key takes several values.
func (k Key) isList() bool { return k == KeyModes || k == KeyProducts }

var (
	provenanceKeys = []Key{KeySource, KeyDate, KeyInWriting, KeyExpires}
	termKeys       = slices.Concat([]Key{KeyProducts}, provenanceKeys)
)

// Keys lists all that an entry of the section may have, in the order in which they are written.
func (s Section) Keys() []Key {
	switch s {
	case Head:
		return []Key{KeyFormatVersion, KeySeller, KeyTenant, KeyAccount, KeyPlanName, KeyPlanLine}
	case Questions:
		return []Key{KeyNumber, KeyAnswer, KeySource, KeyDate}
	case ToolFields:
		return slices.Concat([]Key{KeyField, KeySupported}, provenanceKeys)
	case Actions:
		return slices.Concat([]Key{KeyAction, KeyModes, KeyDoneWithin, KeyMinimumNotice}, termKeys)
	case Tolerances:
		return slices.Concat([]Key{KeyAction}, boundKeys(allBounds), termKeys)
	case Cancellation:
		return slices.Concat([]Key{KeyNotice, KeyFee, KeyPercent, KeyAmount}, termKeys)
	case OwnPlan:
		return []Key{KeyTotal, KeyThreshold, KeyUnlimited, KeyHumanReview, KeyGovernanceMode}
	}
	return nil
}

// Subject returns the key that says what an entry is about, if the section has one.
func (s Section) Subject() Key {
	switch s {
	case Questions:
		return KeyNumber
	case ToolFields:
		return KeyField
	case Actions, Tolerances:
		return KeyAction
	}
	return ""
}

// KeysFor lists the keys to show for one entry: those that suit its action, and any that has a value.
func (s Section) KeysFor(entry Entry) []Key {
	action := typed.Word(entry[KeyAction].Text)
	return slices.DeleteFunc(s.Keys(), func(key Key) bool {
		bound := terms.Bound(key)
		switch {
		case entry[key].Text != "" || !slices.Contains(allBounds, bound):
			return false
		case s == Actions:
			return !slices.Contains(boundsOf(action), bound)
		}
		return !slices.Contains(UsefulBounds(action), bound)
	})
}

// entryName names an entry, counted from 0, for a reader who has no lines to go by.
func (s Section) entryName(index int) string {
	number := strconv.Itoa(index + 1)
	switch s {
	case Questions:
		return "question " + number
	case ToolFields:
		return "field " + number
	case Actions:
		return "change " + number
	case Tolerances:
		return "limit " + number
	case Cancellation:
		return "cancellation policy " + number
	case OwnPlan:
		return "the plan"
	}
	return "the file"
}
