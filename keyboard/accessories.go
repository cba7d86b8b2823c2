package keyboard

// FieldArrows are the buttons at the left of the bar above the keys, which move to the field before and after.
// Their places have not been confirmed on iOS.
func (h Handset) FieldArrows() (previous, next Point) {
	return Point{h.Keys.X + 28, h.Done.Y}, Point{h.Keys.X + 76, h.Done.Y}
}
