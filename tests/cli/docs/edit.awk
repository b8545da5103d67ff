# Prints a file as a page's diff block changes it, and fails if a line to remove is not there.
#
# usage: awk -f edit.awk DIFF FILE
#
# Each run of "+" lines takes the place of the "-" line before it.
FILENAME == ARGV[1] {
  if (FNR > 1 && /^-/) removed[++count] = substr($0, 2)
  if (/^\+/) added[count] = added[count] substr($0, 2) "\n"
  next
}

done < count && $0 == removed[done + 1] {
  printf "%s", added[++done]
  next
}

{ print }

END { exit done < count }
