package bplist15

import (
	"bytes"
	"errors"
	"fmt"
	"math"

	"howett.net/plist"
)

const (
	magic00       = "bplist00"
	trailerSize00 = 32
	// The library's time grows with the square of the nesting, which only the number of objects bounds.
	maxObjects00 = 1 << 14
)

func unmarshal00(data []byte) (v any, err error) {
	defer func() {
		// The library lets some malformed input through to an index out of range.
		if fault := recover(); fault != nil {
			err = fmt.Errorf("malformed: %v", fault)
		}
		if err != nil {
			v, err = nil, fmt.Errorf("bplist00: %w", err)
		}
	}()
	if len(data) < len(magic00)+trailerSize00 {
		return nil, errTruncated
	}
	if err := checkSizes00(data); err != nil {
		return nil, err
	}
	var root lazyValue
	if _, err := plist.Unmarshal(bytes.Clone(data), &root); err != nil {
		return nil, err
	}
	return root.expand(&budget{}, 0)
}

// checkSizes00 adds up what the objects claim to hold. They may overlap, so each could cost as much as the whole message.
func checkSizes00(data []byte) error {
	number := func(bigEndian []byte) (n uint64) {
		for _, b := range bigEndian {
			n = n<<8 | uint64(b)
		}
		return n
	}
	trailer := data[len(data)-trailerSize00:]
	width, objects, table := uint64(trailer[6]), number(trailer[8:16]), number(trailer[24:])
	if objects > maxObjects00 {
		return fmt.Errorf("too large: %d objects", objects)
	}
	var contents, references uint64
	for i := range objects {
		object := data[number(data[table+i*width:][:width]):]
		kind, count := object[0]&0xF0, uint64(object[0]&0x0F)
		if kind < markerData {
			continue
		}
		if count == countFollows {
			count = min(number(object[2:][:1<<(object[1]&0x0F)]), math.MaxUint32)
		}
		contents += count
		if kind >= markerArray {
			references += count
		}
	}
	if contents > uint64(len(data)) || references > maxObjects {
		return fmt.Errorf("too large: its objects claim %d parts in %d bytes", contents, len(data))
	}
	return nil
}

// lazyValue is a parsed object that has not been converted yet. Version 00 shares
// objects by reference, so a few bytes can describe a huge tree: converting it
// one level at a time keeps that within the budget.
type lazyValue struct{ decodeInto func(any) error }

// UnmarshalPlist implements plist.Unmarshaler.
func (l *lazyValue) UnmarshalPlist(decodeInto func(any) error) error {
	l.decodeInto = decodeInto
	return nil
}

func (l *lazyValue) expand(b *budget, depth int) (v any, err error) {
	if err := b.spend(depth); err != nil {
		return nil, err
	}
	if l.decodeInto == nil {
		return nil, nil
	}
	if entries := map[string]lazyValue(nil); l.decodeInto(&entries) == nil {
		dict := make(map[string]any, len(entries))
		for key, entry := range entries {
			dict[key], err = entry.expand(b, depth+1)
			if err != nil {
				return nil, err
			}
		}
		return dict, nil
	}
	if items := []lazyValue(nil); l.decodeInto(&items) == nil {
		array := make([]any, len(items))
		for i, item := range items {
			array[i], err = item.expand(b, depth+1)
			if err != nil {
				return nil, err
			}
		}
		return array, nil
	}
	return l.scalar()
}

func (l *lazyValue) scalar() (any, error) {
	var v any
	if err := l.decodeInto(&v); err != nil {
		return nil, err
	}
	switch v := v.(type) {
	case uint64:
		if v > math.MaxInt64 {
			return nil, errors.New("an integer of more than 63 bits")
		}
		return int64(v), nil
	case float32:
		return float64(v), nil
	case int64, float64, bool, string, []byte:
		return v, nil
	}
	return nil, fmt.Errorf("cannot decode a value of type %T", v)
}
