// Writes a graph in Graphviz's DOT language.
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "backend-emu/api/graph/graph.h"
#include "backend-emu/api/report.h"
#include "support/files.h"

static void add_quoted(Text *text, const char *name) {
  for (; *name; name++) {
    if (*name == '"' || *name == '\\') text_add(text, "\\");
    text_append(text, name, 1);
  }
}

static void add_kernel(Text *text, const Work *work, unsigned flags) {
  const ExecLaunch *launch = work_launch(work);
  text_add(text, "\\n");
  add_quoted(text, exec_kernel_info(launch->kernel)->plain_name);
  if (flags & cudaGraphDebugDotFlagsKernelNodeParams)
    text_printf(text, "\\n<<<(%u,%u,%u), (%u,%u,%u), %u>>>", launch->grid[0], launch->grid[1],
                launch->grid[2], launch->block[0], launch->block[1], launch->block[2],
                launch->dynamic_shared_bytes);
  if (flags & cudaGraphDebugDotFlagsKernelNodeAttributes && launch->cooperative)
    text_add(text, "\\ncooperative");
}

static void add_details(Text *text, const Work *work, unsigned flags) {
  const NodeParameters *given = &work->parameters;
  const struct cudaMemcpy3DParms *copy = &given->memcpy.copyParams;
  switch (given->type) {
    case cudaGraphNodeTypeKernel: add_kernel(text, work, flags); break;
    case cudaGraphNodeTypeMemcpy:
      text_printf(text, "\\n%s to %s, %zu bytes", work->reads_device ? "device" : "host",
                  work->writes_device ? "device" : "host",
                  copy->extent.width * copy->extent.height * copy->extent.depth);
      if (flags & cudaGraphDebugDotFlagsMemcpyNodeParams)
        text_printf(text, "\\nfrom %p to %p", copy->srcPtr.ptr, copy->dstPtr.ptr);
      break;
    case cudaGraphNodeTypeMemset:
      if (flags & cudaGraphDebugDotFlagsMemsetNodeParams)
        text_printf(text, "\\n%zu x %zu %u-byte elements at %p to %#x", given->memset.height,
                    given->memset.width, given->memset.elementSize, given->memset.dst,
                    given->memset.value);
      break;
    case cudaGraphNodeTypeHost:
      if (flags & cudaGraphDebugDotFlagsHostNodeParams)
        text_printf(text, "\\n%#" PRIxPTR "(%p)", (uintptr_t)given->host.fn, given->host.userData);
      break;
    case cudaGraphNodeTypeWaitEvent:
    case cudaGraphNodeTypeEventRecord:
      if (flags & cudaGraphDebugDotFlagsEventNodeParams)
        text_printf(text, "\\n%p", (void *)given->eventRecord.event);
      break;
    case cudaGraphNodeTypeGraph:
    case cudaGraphNodeTypeConditional:
      FOR_EACH_INNER_GRAPH (inner, work) text_printf(text, "\\ngraph %" PRIu64, (*inner)->id);
      break;
    case cudaGraphNodeTypeMemAlloc: text_printf(text, "\\n%zu bytes", given->alloc.bytesize); break;
    default: break;
  }
}

static cudaError_t add_graph(Text *text, const Graph *graph, unsigned flags) {
  text_printf(text, "subgraph cluster_%" PRIu64 " {\n  label=\"graph %" PRIu64 "\";\n", graph->id,
              graph->id);
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Node *node = graph->nodes.nodes[i];
    TRY(work_check(&node->work));
    text_printf(text, "  node_%" PRIu64 " [shape=box, label=\"%zu: %s", node->id, i,
                node_type_name(node_type(node)));
    add_details(text, &node->work, flags);
    if (flags & cudaGraphDebugDotFlagsHandles) text_printf(text, "\\nnode %p", (void *)node);
    text_add(text, "\"];\n");
    for (size_t j = 0; j < node->dependencies.count; j++)
      text_printf(text, "  node_%" PRIu64 " -> node_%" PRIu64 ";\n",
                  node->dependencies.nodes[j]->id, node->id);
  }
  text_add(text, "}\n");
  for (size_t i = 0; i < graph->nodes.count; i++)
    FOR_EACH_INNER_GRAPH (inner, &graph->nodes.nodes[i]->work) TRY(add_graph(text, *inner, flags));
  return cudaSuccess;
}

cudaError_t emu_cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags) {
  Graph *found;
  TRY(graph_find(graph, &found));
  if (!path) return cudaErrorInvalidValue;
  Text text = {0};
  text_add(&text, "digraph dot {\n");
  cudaError_t error = add_graph(&text, found, flags & cudaGraphDebugDotFlagsVerbose ? ~0U : flags);
  text_add(&text, "}\n");
  if (!error && text.failed) error = cudaErrorMemoryAllocation;
  if (!error && !file_write(path, text.bytes, text.length))
    error = refuse(cudaErrorOperatingSystem, "cannot write '%s': %s", path, strerror(errno));
  text_free(&text);
  return error;
}
