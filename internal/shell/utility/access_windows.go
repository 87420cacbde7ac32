package utility

import "io/fs"

// mayAccess asks about one of the permission bits 4, 2 and 1.
func mayAccess(_ string, info fs.FileInfo, bit uint32) bool { return uint32(info.Mode())&bit != 0 }
