package datasets

import "errors"

// Salvage checks every checksum of the dataset in dir, and returns a Reader of
// its intact shards alone, whose Summary already counts them. damage names each
// file that is damaged, missing or from another dataset. The episodes keep
// their Index, so the numbers may have gaps.
func Salvage(dir string) (r *Reader, damage []error, err error) {
	r, manifestErr := open(dir)
	if r == nil {
		return nil, nil, manifestErr
	}
	if manifestErr != nil {
		damage = append(damage, manifestErr)
	}
	p := r.newPass(func(err error) bool {
		damage = append(damage, err)
		return true
	})
	p.run()
	if len(p.valid) == 0 && len(damage) > 0 {
		return nil, nil, errors.Join(damage...)
	}
	r.shards, r.read, r.gaps = p.valid, p.validTotal, len(damage) > 0
	return r, damage, nil
}
