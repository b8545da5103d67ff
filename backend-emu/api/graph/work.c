// Turns the parameters of each kind of node into checked work.
#include "backend-emu/api/event.h"
#include "backend-emu/api/graph/graph.h"
#include "backend-emu/api/kernel.h"
#include "backend-emu/api/memory.h"
#include "backend-emu/api/report.h"
#include "backend-emu/api/stream.h"
#include "backend-emu/api/transfer.h"

// The keys of a kernel's `extra` list, each of which is followed by its value.
enum { EXTRA_END, EXTRA_BUFFER, EXTRA_SIZE };

// In the order of Work's array. All but the first are hints.
static const cudaKernelNodeAttrID kernel_attributes[KERNEL_ATTRIBUTE_COUNT] = {
    cudaKernelNodeAttributeCooperative,
    cudaKernelNodeAttributePriority,
    cudaKernelNodeAttributeAccessPolicyWindow,
    cudaKernelNodeAttributeClusterDimension,
    cudaKernelNodeAttributeMemSyncDomain,
    cudaKernelNodeAttributeMemSyncDomainMap,
    cudaKernelNodeAttributePreferredSharedMemoryCarveout,
};

const char *node_type_name(enum cudaGraphNodeType type) {
  static const char *const names[cudaGraphNodeTypeCount] = {
      [cudaGraphNodeTypeKernel] = "kernel",
      [cudaGraphNodeTypeMemcpy] = "memcpy",
      [cudaGraphNodeTypeMemset] = "memset",
      [cudaGraphNodeTypeHost] = "host",
      [cudaGraphNodeTypeGraph] = "child graph",
      [cudaGraphNodeTypeEmpty] = "empty",
      [cudaGraphNodeTypeWaitEvent] = "event wait",
      [cudaGraphNodeTypeEventRecord] = "event record",
      [cudaGraphNodeTypeExtSemaphoreSignal] = "semaphore signal",
      [cudaGraphNodeTypeExtSemaphoreWait] = "semaphore wait",
      [cudaGraphNodeTypeMemAlloc] = "memory allocation",
      [cudaGraphNodeTypeMemFree] = "memory free",
      [cudaGraphNodeTypeConditional] = "conditional",
  };
  return (unsigned)type < COUNT_OF(names) && names[type] ? names[type] : "unknown";
}

const ExecLaunch *work_launch(const Work *work) {
  HostEvent event;
  work->operation->type->describe(work->operation, &event);
  return event.launch;
}

// Null when out of memory.
static void **point_at_arguments(const ExecKernelInfo *info, const void *packed) {
  void **arguments = calloc(info->parameter_count + 1, sizeof *arguments);
  for (uint32_t i = 0; arguments && i < info->parameter_count; i++)
    arguments[i] = (char *)packed + info->parameters[i].offset;
  return arguments;
}

static cudaError_t unpack_extra(const void *function, void **extra, void ***arguments) {
  Kernel *kernel;
  TRY(kernel_find(function, current_device(), &kernel));
  const void *values[EXTRA_SIZE + 1] = {NULL};
  for (; (uintptr_t)extra[0] != EXTRA_END; extra += 2) {
    if ((uintptr_t)extra[0] > EXTRA_SIZE) return cudaErrorInvalidValue;
    values[(uintptr_t)extra[0]] = extra[1];
  }
  const ExecKernelInfo *info = kernel->info;
  size_t size = values[EXTRA_BUFFER] && values[EXTRA_SIZE] ? *(size_t *)values[EXTRA_SIZE] : 0;
  for (uint32_t i = 0; i < info->parameter_count; i++)
    if (info->parameters[i].offset + info->parameters[i].size > size)
      return refuse(cudaErrorInvalidValue, "the %zu bytes in `extra` lack argument %u of '%s'",
                    size, i + 1, info->plain_name);
  *arguments = point_at_arguments(info, values[EXTRA_BUFFER]);
  return *arguments ? cudaSuccess : cudaErrorMemoryAllocation;
}

static cudaError_t create_kernel(Work *work) {
  struct cudaKernelNodeParamsV2 *kernel = &work->parameters.kernel;
  if (kernel->kernelParams && kernel->extra)
    return refuse(cudaErrorInvalidValue, "the arguments are in both `kernelParams` and `extra`");
  void **unpacked = NULL;
  if (kernel->extra) TRY(unpack_extra(kernel->func, kernel->extra, &unpacked));
  LaunchRequest request = {.kernel = kernel->func,
                           .grid = kernel->gridDim,
                           .block = kernel->blockDim,
                           .arguments = unpacked ? unpacked : kernel->kernelParams,
                           .shared_bytes = kernel->sharedMemBytes,
                           .cooperative = work->attributes[0].cooperative};
  kernel->kernelParams = kernel->extra = NULL;
  work->device = current_device();
  cudaError_t error = launch_create(&request, &work->operation);
  free(unpacked);
  return error;
}

static bool is_on_device(struct cudaPitchedPtr volume) {
  const Region *region = region_at((uintptr_t)volume.ptr);
  return !volume.ptr || (region && !is_host_visible(region));
}

static void note_kinds_of_memory(Work *work) {
  work->reads_device = is_on_device(work->parameters.memcpy.copyParams.srcPtr);
  work->writes_device = is_on_device(work->parameters.memcpy.copyParams.dstPtr);
}

static cudaError_t create_fill(Work *work) {
  const struct cudaMemsetParamsV2 *fill = &work->parameters.memset;
  unsigned size = fill->elementSize;
  if (size != 1 && size != 2 && size != 4)
    return refuse(cudaErrorInvalidValue, "elementSize is %u, and must be 1, 2 or 4", size);
  if (!fill->width || !fill->height || fill->width > SIZE_MAX / size)
    return refuse(cudaErrorInvalidValue, "it cannot fill %zu rows of %zu elements", fill->height,
                  fill->width);
  if ((uintptr_t)fill->dst % size || (fill->height > 1 && fill->pitch % size))
    return refuse(cudaErrorInvalidValue, "the rows are not aligned for %u-byte elements", size);
  return fill_create((Place){.address = (uintptr_t)fill->dst, .pitch = fill->pitch}, fill->value,
                     size, (struct cudaExtent){fill->width * size, fill->height, 1},
                     &work->operation);
}

static cudaError_t create_child(Work *work) {
  const struct cudaChildGraphNodeParams *given = &work->parameters.graph;
  Graph *child;
  TRY(graph_find(given->graph, &child));
  if (child->has_conditional_nodes)
    return refuse(cudaErrorNotSupported, "a graph with conditional nodes cannot be a child");
  if (given->ownership == cudaGraphChildGraphOwnershipMove) {
    TRY(graph_check_complete(child));
    if (child->parent) return refuse(cudaErrorInvalidValue, "the graph belongs to a node already");
    work->child = child;
    return cudaSuccess;
  }
  if (child->has_memory_nodes)
    return refuse(cudaErrorNotSupported,
                  "a graph with memory nodes can be a child only if its ownership is moved");
  return graph_clone(child, &work->child);
}

cudaError_t work_create(const NodeParameters *parameters, const Work *replaced, Work *work) {
  if (!parameters) return refuse(cudaErrorInvalidValue, "the node's parameters are null");
  *work = (Work){.parameters = *parameters};
  for (int i = 0; replaced && i < KERNEL_ATTRIBUTE_COUNT; i++)
    work->attributes[i] = replaced->attributes[i];
  if (replaced && replaced->parameters.type != parameters->type)
    return refuse(cudaErrorInvalidValue, "the node's type is %s, not %s",
                  node_type_name(replaced->parameters.type), node_type_name(parameters->type));
  if (replaced && (replaced->memory || replaced->condition))
    return refuse(cudaErrorNotSupported, "the parameters of a %s node cannot change",
                  node_type_name(parameters->type));

  switch (parameters->type) {
    case cudaGraphNodeTypeKernel: return create_kernel(work);
    case cudaGraphNodeTypeMemcpy:
      note_kinds_of_memory(work);
      return copy_3d_create(&parameters->memcpy.copyParams, &work->operation);
    case cudaGraphNodeTypeMemset: return create_fill(work);
    case cudaGraphNodeTypeHost:
      if (!parameters->host.fn) return refuse(cudaErrorInvalidValue, "the function is null");
      work->operation = host_function_create(parameters->host.fn, parameters->host.userData);
      return work->operation ? cudaSuccess : cudaErrorMemoryAllocation;
    case cudaGraphNodeTypeGraph: return create_child(work);
    case cudaGraphNodeTypeEmpty: return cudaSuccess;
    case cudaGraphNodeTypeWaitEvent:
    case cudaGraphNodeTypeEventRecord: return work_check(work);
    case cudaGraphNodeTypeMemAlloc:
      return graph_memory_create(&work->parameters.alloc, &work->memory);
    case cudaGraphNodeTypeMemFree: return graph_memory_claim(parameters->free.dptr, &work->memory);
    case cudaGraphNodeTypeConditional: return conditional_create(work);
    case cudaGraphNodeTypeExtSemaphoreSignal:
    case cudaGraphNodeTypeExtSemaphoreWait:
      return refuse(cudaErrorNotSupported, "the emulator has no %s nodes",
                    node_type_name(parameters->type));
    default: return refuse(cudaErrorInvalidValue, "%d is no type of node", (int)parameters->type);
  }
}

void work_of_operation(Operation *operation, Device *device, Work *work) {
  *work = (Work){.operation = operation};
  operation->type->as_node(operation, &work->parameters);
  if (work->parameters.type == cudaGraphNodeTypeMemcpy) note_kinds_of_memory(work);
  if (work->parameters.type != cudaGraphNodeTypeKernel) return;
  work->device = device;
  work->attributes[0].cooperative = work_launch(work)->cooperative;
}

cudaError_t work_add_bodies(Work *work, unsigned count, Graph *const *originals) {
  Graph **bodies = calloc(count, sizeof(Graph *));
  if (!bodies) return cudaErrorMemoryAllocation;
  for (unsigned i = 0; i < count; i++) {
    if (originals ? graph_clone(originals[i], &bodies[i]) == cudaSuccess
                  : (bodies[i] = graph_create()) != NULL)
      continue;
    while (i--) graph_destroy(bodies[i]);
    free(bodies);
    return cudaErrorMemoryAllocation;
  }
  work->bodies = bodies;
  work->body_count = count;
  return cudaSuccess;
}

cudaError_t work_copy(const Work *original, Work *copy) {
  *copy = *original;
  if (copy->condition) {
    TRY(work_add_bodies(copy, original->body_count, original->bodies));
    condition_retain(copy->condition);
  }
  if (copy->operation) operation_retain(copy->operation);
  if (copy->memory) graph_memory_retain(copy->memory);
  return original->child ? graph_clone(original->child, &copy->child) : cudaSuccess;
}

void work_release(Work *work) {
  operation_release(work->operation);
  if (work->memory) graph_memory_release(work->memory);
  if (work->condition) condition_release(work->condition);
  FOR_EACH_INNER_GRAPH (inner, work) graph_destroy(*inner);
  free(work->bodies);
}

cudaError_t work_check(const Work *work) {
  const NodeParameters *parameters = &work->parameters;
  if (parameters->type == cudaGraphNodeTypeWaitEvent)
    return event_check(parameters->eventWait.event);
  if (parameters->type == cudaGraphNodeTypeEventRecord)
    return event_check(parameters->eventRecord.event);
  if (parameters->type != cudaGraphNodeTypeKernel) return cudaSuccess;
  if (kernel_loaded_code(parameters->kernel.func, work->device) == work_launch(work)->kernel)
    return cudaSuccess;
  return refuse(cudaErrorInvalidValue,
                "a kernel node is older than a reset of its device, or its library was unloaded");
}

static cudaError_t find_kernel_node(cudaGraphNode_t handle, Node **node) {
  TRY(node_find_of_type(handle, cudaGraphNodeTypeKernel, node));
  return work_check(&(*node)->work);
}

cudaError_t emu_cudaGraphKernelNodeGetParams(cudaGraphNode_t node,
                                             struct cudaKernelNodeParams *parameters) {
  Node *found;
  TRY(find_kernel_node(node, &found));
  const ExecLaunch *launch = work_launch(&found->work);
  if (!found->arguments)
    found->arguments = point_at_arguments(exec_kernel_info(launch->kernel), launch->parameters);
  if (!found->arguments) return cudaErrorMemoryAllocation;
  const struct cudaKernelNodeParamsV2 *kernel = &found->work.parameters.kernel;
  struct cudaKernelNodeParams answer = {kernel->func,           kernel->gridDim,  kernel->blockDim,
                                        kernel->sharedMemBytes, found->arguments, NULL};
  return ANSWER(parameters, answer);
}

static cudaError_t find_attribute(cudaKernelNodeAttrID attribute, int *index) {
  for (*index = 0; *index < KERNEL_ATTRIBUTE_COUNT; ++*index)
    if (kernel_attributes[*index] == attribute) return cudaSuccess;
  if (attribute == cudaLaunchAttributeDeviceUpdatableKernelNode)
    return refuse(cudaErrorNotSupported, "the emulator has no device-updatable kernel nodes");
  return refuse(cudaErrorInvalidValue, "the emulator's kernel nodes have no attribute %d",
                (int)attribute);
}

// The launch is made anew, since it may have become a cooperative one.
static cudaError_t set_attributes(Node *node, const Work *holder) {
  struct cudaKernelNodeParams current;
  TRY(emu_cudaGraphKernelNodeGetParams((cudaGraphNode_t)node, &current));
  NodeParameters parameters = node->work.parameters;
  parameters.kernel.kernelParams = current.kernelParams;
  Work work;
  int device = this_thread.device;
  this_thread.device = node->work.device->ordinal;
  cudaError_t error = work_create(&parameters, holder, &work);
  this_thread.device = device;
  if (!error) node_set_work(node, &work);
  return error;
}

cudaError_t emu_cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node,
                                                cudaKernelNodeAttrID attribute,
                                                cudaKernelNodeAttrValue *value) {
  Node *found;
  int index;
  TRY(find_kernel_node(node, &found));
  TRY(find_attribute(attribute, &index));
  return ANSWER(value, found->work.attributes[index]);
}

cudaError_t emu_cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node,
                                                cudaKernelNodeAttrID attribute,
                                                const cudaKernelNodeAttrValue *value) {
  Node *found;
  int index;
  TRY(find_kernel_node(node, &found));
  TRY(find_attribute(attribute, &index));
  if (!value) return cudaErrorInvalidValue;
  TRY(launch_apply_attribute(&(LaunchRequest){0},
                             &(cudaLaunchAttribute){.id = attribute, .val = *value}));
  Work holder = found->work;
  holder.attributes[index] = *value;
  return set_attributes(found, &holder);
}

cudaError_t emu_cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t dst, cudaGraphNode_t src) {
  Node *to, *from;
  TRY(find_kernel_node(dst, &to));
  TRY(find_kernel_node(src, &from));
  return set_attributes(to, &from->work);
}
