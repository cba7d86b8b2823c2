package iphone

// models has the name under which each iPhone that runs iOS 16 or later was sold. It is only for people to read: sizes
// come from the page, so a model that is missing here works as well.
var models = map[string]string{
	"iPhone10,1": "8", "iPhone10,4": "8", "iPhone10,2": "8 Plus", "iPhone10,5": "8 Plus", "iPhone10,3": "X", "iPhone10,6": "X",
	"iPhone11,2": "XS", "iPhone11,4": "XS Max", "iPhone11,6": "XS Max", "iPhone11,8": "XR",
	"iPhone12,1": "11", "iPhone12,3": "11 Pro", "iPhone12,5": "11 Pro Max", "iPhone12,8": "SE 2",
	"iPhone13,1": "12 mini", "iPhone13,2": "12", "iPhone13,3": "12 Pro", "iPhone13,4": "12 Pro Max",
	"iPhone14,2": "13 Pro", "iPhone14,3": "13 Pro Max", "iPhone14,4": "13 mini", "iPhone14,5": "13", "iPhone14,6": "SE 3",
	"iPhone14,7": "14", "iPhone14,8": "14 Plus", "iPhone15,2": "14 Pro", "iPhone15,3": "14 Pro Max",
	"iPhone15,4": "15", "iPhone15,5": "15 Plus", "iPhone16,1": "15 Pro", "iPhone16,2": "15 Pro Max",
	"iPhone17,1": "16 Pro", "iPhone17,2": "16 Pro Max", "iPhone17,3": "16", "iPhone17,4": "16 Plus", "iPhone17,5": "16e",
	"iPhone18,1": "17 Pro", "iPhone18,2": "17 Pro Max", "iPhone18,3": "17", "iPhone18,4": "Air",
}

func modelName(productType string) string {
	if name, known := models[productType]; known {
		return "iPhone " + name + " (" + productType + ")"
	}
	return productType
}
