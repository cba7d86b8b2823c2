// Package picker is what Safari shows for a field of a date or a time: a calendar, the months of a year, or a clock.
package picker

import (
	"fmt"
	"slices"
	"strconv"
	"time"
)

// Field has the attributes of an input element.
type Field struct{ Type, Value, Min, Max string }

// Look is how a Cell is drawn.
type Look int

// The looks.
const (
	Plain Look = iota
	Faint
	Button
	Chosen
)

// A Cell is one place in a row of the picker.
type Cell struct {
	Label string
	Look  Look
	Width int // in sevenths of the row
	press func()
}

// Picker is an open picker. Each choice changes its Value at once.
type Picker struct {
	Field
	IsDone bool

	chosen time.Time // the present, while the field is empty
	shown  time.Time // the first day of the month that shows
}

var layouts = map[string]string{"date": time.DateOnly, "month": "2006-01", "time": "15:04", "datetime-local": "2006-01-02T15:04"}

// Open starts at the field's value, or else as near to now as its limits allow.
func Open(field Field, now time.Time) *Picker {
	p := &Picker{Field: field}
	p.chosen = p.withinLimits(time.Date(now.Year(), now.Month(), now.Day(), now.Hour(), now.Minute(), 0, 0, time.UTC))
	if value, ok := p.parse(field.Value); ok {
		p.chosen = value
	}
	p.shown = p.chosen.AddDate(0, 0, 1-p.chosen.Day())
	return p
}

func (p *Picker) parse(value string) (time.Time, bool) {
	if p.Type == "week" {
		var year, week int
		_, err := fmt.Sscanf(value, "%d-W%d", &year, &week)
		// The fourth of January is always in the first week.
		return time.Date(year, time.January, 4+7*(week-1), 0, 0, 0, 0, time.UTC), err == nil
	}
	layout := layouts[p.Type]
	parsed, err := time.Parse(layout, value[:min(len(value), len(layout))]) // there is no wheel for seconds
	return parsed, err == nil
}

func (p *Picker) format(moment time.Time) string {
	if p.Type == "week" {
		year, week := moment.ISOWeek()
		return fmt.Sprintf("%04d-W%02d", year, week)
	}
	return moment.Format(layouts[p.Type])
}

// withinLimits compares texts, which in these formats sort as their moments do.
func (p *Picker) withinLimits(moment time.Time) time.Time {
	least, hasLeast := p.parse(p.Min)
	most, hasMost := p.parse(p.Max)
	switch text := p.format(moment); {
	case hasLeast && hasMost && p.Min > p.Max: // times that span midnight
	case hasLeast && text < p.format(least):
		return least
	case hasMost && text > p.format(most):
		return most
	}
	return moment
}

func (p *Picker) choose(moment time.Time) {
	p.chosen = p.withinLimits(moment)
	p.Value = p.format(p.chosen)
}

// Press does what a tap on a cell does. The cells are counted through all rows.
func (p *Picker) Press(index int) {
	if cell := slices.Concat(p.Rows()...)[index]; cell.press != nil {
		cell.press()
	}
}

// Rows is what the picker shows now.
func (p *Picker) Rows() [][]Cell {
	var rows [][]Cell
	switch p.Type {
	case "month":
		rows = p.months()
	case "time":
		rows = p.clock()
	case "datetime-local":
		rows = slices.Concat(p.calendar(), p.clock())
	default:
		rows = p.calendar()
	}
	reset := Cell{"Reset", Button, 2, func() { p.Value = "" }}
	done := Cell{"Done", Button, 2, func() { p.IsDone = true }}
	return append(rows, []Cell{reset, {Width: 3}, done})
}

func (p *Picker) heading(layout string, months int) []Cell {
	turn := func(by int) func() {
		return func() { p.shown = p.shown.AddDate(0, by, 0) }
	}
	return []Cell{{Label: p.shown.Format(layout), Width: 5}, {"‹", Button, 1, turn(-months)}, {"›", Button, 1, turn(months)}}
}

// choice is the cell of a day or a month. The layout says which, and so what counts as the same one.
func (p *Picker) choice(label string, width int, moment time.Time, layout string) Cell {
	cell := Cell{label, Plain, width, func() { p.choose(moment) }}
	switch {
	case p.withinLimits(moment).Format(layout) != moment.Format(layout):
		cell.Look, cell.press = Faint, nil
	case p.Value != "" && p.format(moment) == p.format(p.chosen):
		cell.Look = Chosen
	}
	return cell
}

// calendar always has six weeks, so that its buttons stay where they are from month to month.
func (p *Picker) calendar() [][]Cell {
	const weeks = 6
	cells := slices.Repeat([]Cell{{Width: 1}}, 7*(weeks+1))
	for i, name := range []string{"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"} {
		cells[i].Label, cells[i].Look = name, Faint
	}
	first := time.Date(p.shown.Year(), p.shown.Month(), 1, p.chosen.Hour(), p.chosen.Minute(), 0, 0, time.UTC)
	for day := first; day.Month() == first.Month(); day = day.AddDate(0, 0, 1) {
		cells[7+int(first.Weekday())+day.Day()-1] = p.choice(strconv.Itoa(day.Day()), 1, day, time.DateOnly)
	}
	return slices.AppendSeq([][]Cell{p.heading("January 2006", 1)}, slices.Chunk(cells, 7))
}

func (p *Picker) months() [][]Cell {
	rows := [][]Cell{p.heading("2006", 12)}
	for month := time.January; month <= time.December; month++ {
		if month%3 == 1 {
			rows = append(rows, nil)
		}
		first := time.Date(p.shown.Year(), month, 1, 0, 0, 0, 0, time.UTC)
		rows[len(rows)-1] = append(rows[len(rows)-1], p.choice(first.Format("Jan"), 2, first, layouts["month"]))
	}
	return rows
}

// clock has a button on either side of the hour and of the minute, where iOS has wheels. Neither carries over.
func (p *Picker) clock() [][]Cell {
	turn := func(hours, minutes int) func() {
		return func() {
			c := p.chosen
			p.choose(time.Date(c.Year(), c.Month(), c.Day(), (c.Hour()+hours+24)%24, (c.Minute()+minutes+60)%60, 0, 0, time.UTC))
		}
	}
	return [][]Cell{{
		{"‹", Button, 1, turn(-1, 0)}, {p.chosen.Format("3 PM"), Plain, 2, turn(0, 0)}, {"›", Button, 1, turn(1, 0)},
		{"‹", Button, 1, turn(0, -1)}, {p.chosen.Format("04"), Plain, 1, turn(0, 0)}, {"›", Button, 1, turn(0, 1)},
	}}
}
