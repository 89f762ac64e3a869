package scan

var Names = names
