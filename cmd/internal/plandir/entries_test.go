package plandir

import (
	"testing"

	"rungcheck/probe/discovery"
)

func TestAnEditBetweenTwoSellersIsKept(t *testing.T) {
	folder := newFolder(t)
	sellers := []Entry{seller("North", "north"), seller("South", "south")}
	must[Files](t)(folder.Place(sellers, 0, ""))

	elsewhere := must[*Folder](t)(Open(folder.Dir))
	err := elsewhere.Update(func(m *Manifest) error {
		m.AddLine(discovery.Cells{"url": "https://east.example/mcp"})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	must[Files](t)(folder.Place(sellers, 1, ""))

	saved := must[*Manifest](t)(elsewhere.Read())
	if len(saved.Lines) != 1 || len(saved.Sellers) != 2 {
		t.Errorf("the plan has %d lines and %d sellers, want 1 and 2", len(saved.Lines), len(saved.Sellers))
	}
}
