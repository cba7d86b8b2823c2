package srcmap

import "testing"

func TestColumnsAreCountedAsSourceMapsCountThem(t *testing.T) {
	for text, want := range map[string][2]int{"": {1, 1}, "ab\r\ncd": {2, 3}, "é\n日本": {2, 3}, "😀": {1, 3}} {
		if line, column := PlaceAfter(text); [2]int{line, column} != want {
			t.Errorf("after %q comes %d:%d, want %v", text, line, column, want)
		}
	}
}
