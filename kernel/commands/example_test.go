package commands_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/kernel/commands"
)

func ExampleRun() {
	for _, line := range [][2]string{{"%env", "GREETING = 'good day'"}, {"!", "echo $GREETING"}, {"!", "exit 3"}} {
		if err := commands.Run(line[0], line[1]); err != nil {
			fmt.Println(err)
		}
	}
	// Output:
	// good day
	// exit 3: exit status 3
}
