// The C++ forms of graph calls.
#ifndef CUEMU_GRAPH_OVERLOADS_H
#define CUEMU_GRAPH_OVERLOADS_H

#include "../cuda_runtime_api.h"

extern "C++" {

// The forms of CUDA 11, which CUDA 13 still has.
CUEMU_WRAPPER cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                               cudaGraphNode_t *, char *, size_t) {
  return ::cudaGraphInstantiate(exec, graph, 0);
}

CUEMU_WRAPPER cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                              cudaGraphNode_t *culprit,
                                              cudaGraphExecUpdateResult *result) {
  cudaGraphExecUpdateResultInfo info = {};
  cudaError_t error = ::cudaGraphExecUpdate(exec, graph, &info);
  if (culprit) *culprit = info.errorNode;
  if (result) *result = info.result;
  return error;
}

#define CUEMU_UNPACK(...) __VA_ARGS__
#define CUEMU_SYMBOL_FORMS(name, parameters, arguments)                                            \
  template <class T>                                                                               \
  CUEMU_WRAPPER cudaError_t name##ToSymbol(CUEMU_UNPACK parameters, const T &symbol,               \
                                           const void *src, size_t size, size_t offset,            \
                                           cudaMemcpyKind kind) {                                  \
    return ::name##ToSymbol(CUEMU_UNPACK arguments, (const void *)&symbol, src, size, offset,      \
                            kind);                                                                 \
  }                                                                                                \
  template <class T>                                                                               \
  CUEMU_WRAPPER cudaError_t name##FromSymbol(CUEMU_UNPACK parameters, void *dst, const T &symbol,  \
                                             size_t size, size_t offset, cudaMemcpyKind kind) {    \
    return ::name##FromSymbol(CUEMU_UNPACK arguments, dst, (const void *)&symbol, size, offset,    \
                              kind);                                                               \
  }

// clang-format off
CUEMU_SYMBOL_FORMS(cudaGraphAddMemcpyNode,
                   (cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                    size_t count),
                   (node, graph, dependencies, count))
CUEMU_SYMBOL_FORMS(cudaGraphMemcpyNodeSetParams, (cudaGraphNode_t node), (node))
CUEMU_SYMBOL_FORMS(cudaGraphExecMemcpyNodeSetParams, (cudaGraphExec_t exec, cudaGraphNode_t node),
                   (exec, node))
// clang-format on

#undef CUEMU_SYMBOL_FORMS
#undef CUEMU_UNPACK

template <class T> void cuemuDeleteObject(void *data) { delete static_cast<T *>(data); }

template <class T>
CUEMU_WRAPPER cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, T *data, unsigned count,
                                               unsigned flags) {
  return ::cudaUserObjectCreate(object, data, cuemuDeleteObject<T>, count, flags);
}
}

#endif
