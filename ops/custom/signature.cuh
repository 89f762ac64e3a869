// This follows a user's source, so that the compiler tells the types of a
// kernel's parameters: the symbol of gopherlab::signature<decltype(&kernel)>
// has a number for each. signature.go says what the numbers mean. As the user's
// macros are in force, other names here end in an underscore.
namespace gopherlab {

template <class T_> T_& some_();

// Code_ takes a type without qualifiers. Structures are known by their members,
// so that no header has to be included.
template <class T_, class = void> struct Code_ { static constexpr int is_ = 0; };
// signature.go adds the codes of numbers here.

template <class T_> struct Code_<T_, decltype(void(some_<T_>().re), void(some_<T_>().im))> {
    static constexpr int part_ = Code_<decltype(T_::re)>::is_;
    static constexpr int is_ = (part_ == 1 || part_ == 2) && sizeof(T_) == 8 * part_ ? part_ + 2 : 0;
};
template <class T_> struct Code_<T_, decltype(void(some_<T_>().block(some_<T_>().lane)))> {
    static constexpr int is_ = sizeof(T_) == 24 ? 99 : 0;
};

// A pointer to 3×3 matrices stands for one to their entries.
template <class T_> struct Entries_ : Code_<T_> {};
template <template <class> class M_, class E_> struct Entries_<M_<E_>> {
    static constexpr int is_ = sizeof(M_<E_>) == 9 * sizeof(E_) ? Code_<E_>::is_ : Code_<M_<E_>>::is_;
};
template <class T_> struct Entries_<const T_> : Entries_<T_> {};
template <class T_> struct Entries_<volatile T_> : Entries_<T_> {};
template <class T_> struct Entries_<const volatile T_> : Entries_<T_> {};
template <class T_> struct Code_<T_*> { static constexpr int is_ = 100 + Entries_<T_>::is_ % 100 * (Entries_<T_>::is_ < 100); };

template <int... Codes_> __global__ void codes_() {}
template <class... A_> constexpr auto codesOf_(void (*)(A_...)) { return &codes_<Code_<A_>::is_...>; }
template <class F_> constexpr auto signature = codesOf_(F_());

}  // namespace gopherlab
