#include "textflag.h"

// func register()
TEXT ·register(SB), NOSPLIT, $0-0
	JMP runtime·addmoduledata(SB)
