"""The files that a new register starts from, in `defaults/`. The rest of this folder is the sample register."""
