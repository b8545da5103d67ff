// The captures under way, as capture.c keeps them and capture_rules.c judges calls by them.
#ifndef CUEMU_API_GRAPH_CAPTURE_H
#define CUEMU_API_GRAPH_CAPTURE_H

#include "backend-emu/api/graph/graph.h"
#include "backend-emu/api/graph/hooks.h"

typedef struct Capture Capture;

// One stream's part in a capture.
typedef struct CaptureBranch {
  Capture *capture;
  Stream *stream; // null once it is destroyed
  Links frontier; // on which its next node will depend
  struct CaptureBranch *next;
} Branch;

struct Capture {
  Branch origin; // the first of the list
  Graph *graph;
  bool owns_graph;
  uint64_t serial;
  enum cudaStreamCaptureMode mode;
  const HostThread *thread;
  const char *spoiled_by; // the name of the call that invalidated it, if any
  Links dismissed;        // nodes that the program took off a frontier, which need no join
  Capture *next;
};

extern Capture *captures;

void capture_invalidate(Capture *capture);
// Refuses the current call if the capture has been invalidated.
cudaError_t capture_check_valid(const Capture *capture);
void capture_abandon(Capture *capture);

#endif
