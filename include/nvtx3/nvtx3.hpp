/* NVTX for C++. It describes events to the C functions, which ignore them. */
#ifndef NVTX3_CPP_DEFINITIONS_V1_0
#define NVTX3_CPP_DEFINITIONS_V1_0

#include <string>

#include "nvToolsExt.h"

namespace nvtx3 {
inline namespace v1 {

class domain {
public:
  struct global {};
  template <class Domain = global> static const domain &get() noexcept {
    static const domain only{};
    return only;
  }
  operator nvtxDomainHandle_t() const noexcept { return nullptr; }
};

struct rgb {
  using component_type = uint8_t;
  constexpr rgb(uint8_t r, uint8_t g, uint8_t b) noexcept : red(r), green(g), blue(b) {}
  uint8_t red, green, blue;
};

struct argb : rgb {
  constexpr argb(uint8_t a, uint8_t r, uint8_t g, uint8_t b) noexcept : rgb(r, g, b), alpha(a) {}
  uint8_t alpha;
};

class color {
public:
  using value_type = uint32_t;
  constexpr explicit color(uint32_t code) noexcept : code_(code) {}
  constexpr color(argb c) noexcept
      : code_((uint32_t)c.alpha << 24 | c.red << 16 | c.green << 8 | c.blue) {}
  constexpr color(rgb c) noexcept : color(argb(255, c.red, c.green, c.blue)) {}
  constexpr uint32_t get_value() const noexcept { return code_; }
  constexpr nvtxColorType_t get_type() const noexcept { return NVTX_COLOR_ARGB; }

private:
  uint32_t code_;
};

class category {
public:
  using id_type = uint32_t;
  constexpr explicit category(uint32_t id) noexcept : id_(id) {}
  constexpr uint32_t get_id() const noexcept { return id_; }

private:
  uint32_t id_;
};

template <class Domain = domain::global> struct named_category_in : category {
  template <class Char> named_category_in(uint32_t id, const Char *) noexcept : category(id) {}
  template <class Named> static const named_category_in &get() noexcept {
    static const named_category_in only(Named::id, Named::name);
    return only;
  }
};

template <class Domain = domain::global> struct registered_string_in {
  template <class Text> explicit registered_string_in(const Text &) noexcept {}
  template <class Message> static const registered_string_in &get() noexcept {
    static const registered_string_in only(0);
    return only;
  }
  nvtxStringHandle_t get_handle() const noexcept { return nullptr; }
};

class message {
public:
  using value_type = nvtxMessageValue_t;
  message(const char *text) noexcept : type_(NVTX_MESSAGE_TYPE_ASCII) { value_.ascii = text; }
  message(const wchar_t *text) noexcept : type_(NVTX_MESSAGE_TYPE_UNICODE) {
    value_.unicode = text;
  }
  template <class Char>
  message(const std::basic_string<Char> &text) noexcept : message(text.c_str()) {}
  message(nvtxStringHandle_t handle) noexcept : type_(NVTX_MESSAGE_TYPE_REGISTERED) {
    value_.registered = handle;
  }
  template <class Domain>
  message(const registered_string_in<Domain> &text) noexcept : message(text.get_handle()) {}
  value_type get_value() const noexcept { return value_; }
  nvtxMessageType_t get_type() const noexcept { return type_; }

private:
  nvtxMessageType_t type_;
  value_type value_;
};

class payload {
public:
  using value_type = nvtxEventAttributes_t::payload_t;
#define CUEMU_PAYLOAD(Type, kind, member)                                                          \
  explicit payload(Type value) noexcept : type_(NVTX_PAYLOAD_TYPE_##kind) { value_.member = value; }
  CUEMU_PAYLOAD(int32_t, INT32, iValue)
  CUEMU_PAYLOAD(uint32_t, UNSIGNED_INT32, uiValue)
  CUEMU_PAYLOAD(long, INT64, llValue)
  CUEMU_PAYLOAD(unsigned long, UNSIGNED_INT64, ullValue)
  CUEMU_PAYLOAD(long long, INT64, llValue)
  CUEMU_PAYLOAD(unsigned long long, UNSIGNED_INT64, ullValue)
  CUEMU_PAYLOAD(float, FLOAT, fValue)
  CUEMU_PAYLOAD(double, DOUBLE, dValue)
#undef CUEMU_PAYLOAD
  value_type get_value() const noexcept { return value_; }
  nvtxPayloadType_t get_type() const noexcept { return type_; }

private:
  nvtxPayloadType_t type_;
  value_type value_{};
};

/* Made from any of the above, in any order. The first of a kind wins. */
class event_attributes {
public:
  using value_type = nvtxEventAttributes_t;
  event_attributes() noexcept {
    event_.version = NVTX_VERSION;
    event_.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  }
  template <class First, class... Rest>
  explicit event_attributes(const First &first, const Rest &...rest) noexcept
      : event_attributes(rest...) {
    set(first);
  }
  const value_type *get() const noexcept { return &event_; }

private:
  void set(const category &given) { event_.category = given.get_id(); }
  void set(const color &given) {
    event_.color = given.get_value();
    event_.colorType = given.get_type();
  }
  void set(const payload &given) {
    event_.payload = given.get_value();
    event_.payloadType = given.get_type();
  }
  void set(const message &given) {
    event_.message = given.get_value();
    event_.messageType = given.get_type();
  }
  value_type event_{};
};

class range_handle {
public:
  using value_type = nvtxRangeId_t;
  constexpr range_handle(std::nullptr_t = nullptr) noexcept {}
  constexpr explicit range_handle(nvtxRangeId_t id) noexcept : id_(id) {}
  constexpr nvtxRangeId_t get_value() const noexcept { return id_; }
  constexpr explicit operator bool() const noexcept { return id_ != 0; }
  friend constexpr bool operator==(range_handle a, range_handle b) { return a.id_ == b.id_; }
  friend constexpr bool operator!=(range_handle a, range_handle b) { return a.id_ != b.id_; }

private:
  nvtxRangeId_t id_ = 0;
};

template <class Domain = domain::global, class... Parts>
void mark_in(const Parts &...parts) noexcept {
  nvtxMarkEx(event_attributes(parts...).get());
}
template <class Domain = domain::global, class... Parts>
range_handle start_range_in(const Parts &...parts) noexcept {
  return range_handle(nvtxRangeStartEx(event_attributes(parts...).get()));
}
template <class Domain = domain::global> void end_range_in(range_handle range) noexcept {
  nvtxRangeEnd(range.get_value());
}
template <class... Parts> void mark(const Parts &...parts) noexcept { mark_in(parts...); }
template <class... Parts> range_handle start_range(const Parts &...parts) noexcept {
  return start_range_in(parts...);
}
inline void end_range(range_handle range) noexcept { end_range_in(range); }

template <class Domain = domain::global> struct scoped_range_in {
  template <class... Parts> explicit scoped_range_in(const Parts &...parts) noexcept {
    nvtxRangePushEx(event_attributes(parts...).get());
  }
  scoped_range_in(const scoped_range_in &) = delete;
  ~scoped_range_in() { nvtxRangePop(); }
};

template <class Domain = domain::global> struct unique_range_in {
  template <class... Parts> explicit unique_range_in(const Parts &...parts) noexcept {
    start_range_in<Domain>(parts...);
  }
  unique_range_in(unique_range_in &&) = default;
  unique_range_in &operator=(unique_range_in &&) = default;
};

using named_category = named_category_in<>;
using registered_string = registered_string_in<>;
using scoped_range = scoped_range_in<>;
using unique_range = unique_range_in<>;

} // namespace v1
} // namespace nvtx3

#define NVTX3_FUNC_RANGE_IN(Domain)                                                                \
  const ::nvtx3::scoped_range_in<Domain> cuemu_function_range{__func__};
#define NVTX3_FUNC_RANGE() NVTX3_FUNC_RANGE_IN(::nvtx3::domain::global)
#define NVTX3_FUNC_RANGE_IF_IN(Domain, condition) (void)(condition);
#define NVTX3_FUNC_RANGE_IF(condition) (void)(condition);

#endif
