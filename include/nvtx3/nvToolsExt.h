/* NVTX, with which a program marks its phases for NVIDIA's profilers. Every call does what it does
 * when no profiler is attached: nothing. */
#ifndef NVTX_VERSION
#define NVTX_VERSION 3

#include <stddef.h>
#include <stdint.h>

#define NVTX_SUCCESS 0
#define NVTX_FAIL 1
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_RESOURCE_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxResourceAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;
typedef struct nvtxResourceHandle *nvtxResourceHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef enum nvtxResourceGenericType_t {
  NVTX_RESOURCE_TYPE_UNKNOWN,
  NVTX_RESOURCE_TYPE_GENERIC_POINTER = 0x10001,
  NVTX_RESOURCE_TYPE_GENERIC_HANDLE,
  NVTX_RESOURCE_TYPE_GENERIC_THREAD_NATIVE,
  NVTX_RESOURCE_TYPE_GENERIC_THREAD_POSIX
} nvtxResourceGenericType_t;

typedef union nvtxMessageValue_t {
  const char *ascii;
  const wchar_t *unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_v2, nvtxEventAttributes_t;

typedef struct nvtxResourceAttributes_v0 {
  uint16_t version, size;
  int32_t identifierType;
  union identifier_t {
    const void *pValue;
    uint64_t ullValue;
  } identifier;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxResourceAttributes_v0, nvtxResourceAttributes_t;

/* C wants a name for every parameter. */
#define CUEMU_IGNORED(Type, name) Type name __attribute__((unused))
#define CUEMU_NVTX(Result, name, answer, ...)                                                      \
  static __inline__ Result name(__VA_ARGS__) { return answer; }
/* Defines NAMEA and NAMEW, whose last parameter is text. */
#define CUEMU_NVTX_TEXT(Result, name, answer, ...)                                                 \
  CUEMU_NVTX(Result, name##A, answer, __VA_ARGS__ CUEMU_IGNORED(const char *, text))               \
  CUEMU_NVTX(Result, name##W, answer, __VA_ARGS__ CUEMU_IGNORED(const wchar_t *, text))
#define CUEMU_NVTX_NAMING(name, Type) CUEMU_NVTX_TEXT(void, name, , CUEMU_IGNORED(Type, named), )

#define CUEMU_DOMAIN CUEMU_IGNORED(nvtxDomainHandle_t, domain)
#define CUEMU_EVENT CUEMU_IGNORED(const nvtxEventAttributes_t *, event)
#define CUEMU_NVTX_EVENT(Result, name, answer)                                                     \
  CUEMU_NVTX_TEXT(Result, nvtx##name, answer, )                                                    \
  CUEMU_NVTX(Result, nvtx##name##Ex, answer, CUEMU_EVENT)                                          \
  CUEMU_NVTX(Result, nvtxDomain##name##Ex, answer, CUEMU_DOMAIN, CUEMU_EVENT)

CUEMU_NVTX(void, nvtxInitialize, , CUEMU_IGNORED(const void *, reserved))
CUEMU_NVTX_EVENT(void, Mark, )
CUEMU_NVTX_EVENT(nvtxRangeId_t, RangeStart, 0)
CUEMU_NVTX(void, nvtxRangeEnd, , CUEMU_IGNORED(nvtxRangeId_t, range))
CUEMU_NVTX(void, nvtxDomainRangeEnd, , CUEMU_DOMAIN, CUEMU_IGNORED(nvtxRangeId_t, range))
CUEMU_NVTX_EVENT(int, RangePush, NVTX_NO_PUSH_POP_TRACKING)
CUEMU_NVTX(int, nvtxRangePop, NVTX_NO_PUSH_POP_TRACKING, void)
CUEMU_NVTX(int, nvtxDomainRangePop, NVTX_NO_PUSH_POP_TRACKING, CUEMU_DOMAIN)
CUEMU_NVTX_TEXT(nvtxDomainHandle_t, nvtxDomainCreate, NULL, )
CUEMU_NVTX(void, nvtxDomainDestroy, , CUEMU_DOMAIN)
CUEMU_NVTX_TEXT(nvtxStringHandle_t, nvtxDomainRegisterString, NULL, CUEMU_DOMAIN, )
CUEMU_NVTX_TEXT(void, nvtxDomainNameCategory, , CUEMU_DOMAIN, CUEMU_IGNORED(uint32_t, category), )
CUEMU_NVTX(nvtxResourceHandle_t, nvtxDomainResourceCreate, NULL, CUEMU_DOMAIN,
           CUEMU_IGNORED(nvtxResourceAttributes_t *, attributes))
CUEMU_NVTX(void, nvtxDomainResourceDestroy, , CUEMU_IGNORED(nvtxResourceHandle_t, resource))
CUEMU_NVTX_NAMING(nvtxNameCategory, uint32_t)
CUEMU_NVTX_NAMING(nvtxNameOsThread, uint32_t)

#undef CUEMU_NVTX_EVENT
#undef CUEMU_EVENT
#undef CUEMU_DOMAIN

#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA

#endif
