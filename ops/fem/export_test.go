package fem

// ParseMesh spares the fuzzer the file system.
var ParseMesh = parseMesh
