package dsl

import "ax/dsl/value"

// DescribeInputs reads what a form needs of a playbook, without checking it or loading what it names.
func DescribeInputs(src Source) (description string, inputs *value.Type) {
	book := parse(src)
	return book.Description, book.Inputs
}
