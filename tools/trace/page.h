// The page as embed.sh makes it from page/: the text before the recording, and the text after it.
#ifndef CUEMU_TOOLS_TRACE_PAGE_H
#define CUEMU_TOOLS_TRACE_PAGE_H

extern const unsigned char page_head[], page_tail[]; // each ends in a NUL

#endif
