package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

func open(path string) (*os.File, error) { return openShared(path, windows.GENERIC_READ) }

// openShared lets others replace and delete the file, which os.Open does not.
func openShared(path string, access uint32) (*os.File, error) {
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	name, err := windows.UTF16PtrFromString(path)
	var handle windows.Handle
	if err == nil {
		handle, err = windows.CreateFile(name, access, share, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}

// rename falls back on a root's, which has POSIX semantics: on NTFS it replaces a file that is open.
func rename(from, to string) error {
	err := os.Rename(from, to)
	if !busy(err) {
		return err
	}
	root, rootErr := os.OpenRoot(filepath.Dir(to))
	if rootErr != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if root.Rename(filepath.Base(from), filepath.Base(to)) != nil {
		return err
	}
	return nil
}

// busy reports whether err may come of another program having the file open.
func busy(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_DIR_NOT_EMPTY)
}

func badName(err error) bool {
	return errors.Is(err, windows.ERROR_INVALID_NAME) || errors.Is(err, windows.ERROR_FILENAME_EXCED_RANGE)
}

func flushFolder(dir string) error {
	folder, err := openShared(dir, windows.GENERIC_WRITE)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// lostWrite tells a disk's failure from that of a file system which cannot sync a folder.
func lostWrite(err error) bool {
	return errors.Is(err, windows.ERROR_IO_DEVICE) || errors.Is(err, windows.ERROR_DISK_FULL)
}
