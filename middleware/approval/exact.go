package approval

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
)

// Expr computes in float64, where 0.1 + 0.2 > 0.3, and finds a missing value or
// one of another type simply unequal. Either would let a call slip through, so
// its operators are replaced by exact ones that fail instead.

// inexact lists the operators and functions of Expr that take only its own numbers.
var inexact = []string{"..", "**", "^", "int", "float", "round", "floor", "ceil", "mean", "median"}

func exactOptions(text string) []expr.Option {
	return []expr.Option{
		expr.Patch(exactOperators{source: []rune(text)}),
		expr.Optimize(false),
		expr.Function("$compare", func(in ...any) (any, error) { return compare(in[0].(string), in[1], in[2]) }, new(func(string, any, any) bool)),
		expr.Function("$calculate", func(in ...any) (any, error) { return calculate(in[0].(string), in[1], in[2]) }),
		expr.Function("$fold", func(in ...any) (any, error) { return fold(in[0].(string), in[1:]) }),
		expr.Function("$text", func(in ...any) (any, error) { return asText(in[0]) }),
	}
}

type exactOperators struct{ source []rune }

func (e exactOperators) Visit(at *ast.Node) {
	switch node := (*at).(type) {
	case *ast.FloatNode:
		written := string(e.source[node.Location().From:node.Location().To])
		if number, err := parseNumber(strings.ReplaceAll(written, "_", "")); err == nil {
			ast.Patch(at, call("$calculate", "+", &ast.IntegerNode{}, &ast.ConstantNode{Value: number}))
		}
	case *ast.UnaryNode:
		if _, whole := node.Node.(*ast.IntegerNode); !whole && (node.Operator == "-" || node.Operator == "+") {
			ast.Patch(at, call("$calculate", node.Operator, &ast.IntegerNode{}, node.Node))
		}
	case *ast.BinaryNode:
		patchBinary(at, node)
	case *ast.BuiltinNode:
		switch {
		case node.Name == "sum" && len(node.Arguments) == 2:
			ast.Patch(at, call("$fold", "sum", &ast.BuiltinNode{Name: "map", Arguments: node.Arguments}))
		case slices.Contains([]string{"sum", "min", "max", "abs"}, node.Name):
			ast.Patch(at, call("$fold", node.Name, node.Arguments...))
		}
	}
}

func patchBinary(at *ast.Node, node *ast.BinaryNode) {
	_, leftNil := node.Left.(*ast.NilNode)
	_, rightNil := node.Right.(*ast.NilNode)
	switch node.Operator {
	case "==", "!=", "<", "<=", ">", ">=", "in":
		if !leftNil && !rightNil {
			ast.Patch(at, call("$compare", node.Operator, node.Left, node.Right))
		}
	case "+", "-", "*", "/", "%":
		ast.Patch(at, call("$calculate", node.Operator, node.Left, node.Right))
	case "contains", "startsWith", "endsWith", "matches":
		for _, side := range []*ast.Node{&node.Left, &node.Right} {
			if _, literal := (*side).(*ast.StringNode); !literal {
				*side = &ast.CallNode{Callee: &ast.IdentifierNode{Value: "$text"}, Arguments: []ast.Node{*side}}
			}
		}
	}
}

func call(function, operator string, operands ...ast.Node) ast.Node {
	return &ast.CallNode{
		Callee:    &ast.IdentifierNode{Value: function},
		Arguments: append([]ast.Node{&ast.StringNode{Value: operator}}, operands...),
	}
}
