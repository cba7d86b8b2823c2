package picker

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestTapsGiveTheValueThatTheFieldTakes(t *testing.T) {
	now := time.Date(2024, time.January, 31, 23, 59, 0, 0, time.UTC)
	for _, c := range []struct {
		field      Field
		taps, want string
	}{
		{Field{Type: "date"}, "", ""},
		{Field{Type: "date"}, "› 29", "2024-02-29"},
		{Field{Type: "date", Value: "1999-12-31"}, "› 1", "2000-01-01"},
		{Field{Type: "date", Value: "1999-12-31"}, "Reset", ""},
		{Field{Type: "date", Min: "2030-05-10", Max: "2030-05-20"}, "10 9 21", "2030-05-10"},
		{Field{Type: "month"}, "‹ Dec", "2023-12"},
		{Field{Type: "week", Value: "2021-W01"}, "3", "2020-W53"},
		{Field{Type: "time", Value: "23:30:15"}, "›", "00:30"},
		{Field{Type: "time", Value: "09:00", Min: "09:00"}, "‹", "09:00"},
		{Field{Type: "datetime-local", Value: "2024-03-05T08:15", Min: "2024-03-04T12:00"}, "4", "2024-03-04T12:00"},
	} {
		p := Open(c.field, now)
		for label := range strings.FieldsSeq(c.taps) {
			p.Press(slices.IndexFunc(slices.Concat(p.Rows()...), func(cell Cell) bool { return cell.Label == label }))
		}
		if p.Value != c.want {
			t.Errorf("%+v after %q has %q, want %q", c.field, c.taps, p.Value, c.want)
		}
	}
}
