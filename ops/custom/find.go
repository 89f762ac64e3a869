package custom

import (
	"regexp"
	"slices"
	"strings"
)

// A function is what the text of the source says about a __global__ function.
// Its types are left to the compiler.
type function struct {
	name       string // with its namespaces
	line       int
	template   bool
	parameters []string // the last name in each, which may be that of a type
}

func (f function) problem(text string) Error { return Error{{f.line, f.name + " " + text}} }

// lexeme matches comments, directives and literals, or in its group a token.
var lexeme = regexp.MustCompile(`(?ms)//(?:\\\r?\n|[^\n])*|/\*.*?\*/|^[ \t]*#(?:\\\r?\n|/\*.*?\*/|//[^\n]*|[^\n])*` +
	`|R"\(.*?\)"|"(?:\\.|[^"\\\n])*"|\d[\w'.]*|'(?:\\.|[^'\\\n])*'|([\pL_][\pL\pN_]*|::|\S)`)

type lexical struct {
	text string
	line int
}

func tokenize(source string) (tokens []lexical) {
	line, counted := 1, 0
	for _, match := range lexeme.FindAllStringSubmatchIndex(source, -1) {
		if start := match[2]; start >= 0 {
			line, counted = line+strings.Count(source[counted:start], "\n"), start
			tokens = append(tokens, lexical{source[start:match[3]], line})
		}
	}
	return tokens
}

// findFunctions returns the __global__ functions that source defines, each name once.
func findFunctions(source string) (found []function) {
	var scopes []string // for each open brace, a namespace with "::", or nothing
	var head []lexical  // since the last brace or semicolon
	seen := map[string]bool{}
	for _, t := range tokenize(source) {
		switch t.text {
		case "{":
			if f, ok := parseHead(head); ok {
				if f.name = strings.Join(scopes, "") + f.name; !seen[f.name] {
					found, seen[f.name] = append(found, f), true
				}
			}
			scopes, head = append(scopes, namespace(head)), nil
		case "}":
			scopes, head = scopes[:max(len(scopes)-1, 0)], nil
		case ";":
			head = nil
		default:
			head = append(head, t)
		}
	}
	return found
}

func index(tokens []lexical, text string) int {
	return slices.IndexFunc(tokens, func(t lexical) bool { return t.text == text })
}

func namespace(head []lexical) string {
	at := index(head, "namespace")
	if at < 0 || at+1 == len(head) {
		return ""
	}
	var name strings.Builder
	for _, t := range head[at+1:] {
		name.WriteString(t.text)
	}
	return name.String() + "::"
}

// parseHead reads what comes before a function's body. The parameters are in
// the last parentheses, since attributes such as __launch_bounds__ come first.
func parseHead(head []lexical) (f function, ok bool) {
	if index(head, "__global__") < 0 {
		return f, false
	}
	f.template = index(head, "template") >= 0
	parens, angles, last := 0, 0, ""
	for i, t := range head {
		switch {
		case t.text == "(":
			if parens++; parens == 1 && i > 0 {
				f.name, f.line, f.parameters, angles, last = head[i-1].text, head[i-1].line, nil, 0, ""
			}
		case parens == 1 && (t.text == ")" || t.text == "," && angles == 0):
			f.parameters, last = append(f.parameters, last), ""
		case t.text == "<" || t.text == "[":
			angles++
		case t.text == ">" || t.text == "]":
			angles--
		case parens == 1 && angles == 0:
			last = t.text
		}
		if t.text == ")" {
			parens--
		}
	}
	return f, f.name != "" && f.name != ">" // which ends the name of a specialisation
}
