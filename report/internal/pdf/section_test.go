package pdf

import (
	"io"
	"strings"
	"testing"

	"rungcheck/report/internal/page"
)

func TestAHeadingStaysWithWhatFollowsIt(t *testing.T) {
	long := strings.Repeat("A sentence that takes up some room. ", 50)
	for name, section := range map[string]page.Section{
		"an item": {Items: []page.Item{{Text: long}}},
		"a pair":  {Lead: "A lead.", Pairs: []page.Pair{{Label: "Label", Text: long}}},
		"a table": {Grid: &page.Grid{Head: []string{"Head"}, Rows: [][]page.Cell{page.Cells(long)}}},
		"a note":  {Notes: []string{long}},
	} {
		section.Title = "Title"
		for room := 0.0; room < 400; room += 20 {
			err := create(io.Discard, nil, func(d *document) {
				d.newSheet()
				top := textBottom - room
				d.y = top
				leftAt := top // where the first sheet was left
				d.SetFooterFunc(func() {
					if d.PageNo() == 1 {
						leftAt = d.y
					}
				})
				d.section(section)
				if leftAt != top {
					t.Errorf("with %.0f points left, %s is parted from its heading", room, name)
				}
			})
			if err != nil {
				t.Fatal(err)
			}
		}
	}
}
