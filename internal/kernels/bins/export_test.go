package bins

var RunKernels = runKernels
