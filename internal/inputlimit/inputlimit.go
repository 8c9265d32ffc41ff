// Package inputlimit has the limit on the size of an input of any format.
package inputlimit

import "errors"

// Size is the most bytes that an input may have. An offset in it fits in an int32.
const Size = 1<<31 - 1

// Err refuses an input that has more.
var Err = errors.New("the input is larger than the limit of 2 GiB")
