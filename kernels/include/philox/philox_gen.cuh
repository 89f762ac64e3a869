// Code generated from Go by internal/headers. DO NOT EDIT.
#pragma once
#include "go.cuh"
// Generated code has unused variables, unreachable statements, overflows and pointless comparisons.
#pragma nv_diagnostic push
#pragma nv_diag_suppress 177, 550, 111, 222, 186

namespace go {

template <class R, class A0, class A1>
__forceinline__ R philoxBlock(const A0 &arg0, const A1 &arg1) {
R result;
if constexpr (sizeof(R) == 16 && sizeof(A0) == 24 && sizeof(A1) == 8) {
struct Inputs {
  alignas(8) u64 at0;
  alignas(8) u64 at8;
  alignas(8) u64 at16;
  alignas(8) u64 at24;
};
  Inputs in;
[&] {  // which has labels of its own
  memcpy(&in.at0, (const char *)&arg1 + 0, 8);
  memcpy(&in.at8, (const char *)&arg0 + 16, 8);
  memcpy(&in.at16, (const char *)&arg0 + 8, 8);
  memcpy(&in.at24, (const char *)&arg0 + 0, 8);
  u64 n1 = (u64)in.at0 + (u64)in.at8;
  u32 n2 = (u32)n1;
  u64 n3 = (u64)n1 >> (u64)32;
  u32 n4 = (u32)n3;
  u32 n5 = (u32)in.at16;
  u64 n6 = (u64)in.at16 >> (u64)32;
  u32 n7 = (u32)n6;
  u32 n8 = (u32)in.at24;
  u64 n9 = (u64)in.at24 >> (u64)32;
  u32 n10 = (u32)n9;
  u64 n11 = (u64)n2;
  u64 n12 = wideProduct(n11, (u64)0xd2511f53ULL);
  u64 n13 = (u64)n5;
  u64 n14 = wideProduct(n13, (u64)0xcd9e8d57ULL);
  u64 n15 = (u64)n14 >> (u64)32;
  u32 n16 = (u32)n15;
  u32 n17 = (u32)n16 ^ (u32)n4;
  u32 n18 = (u32)n17 ^ (u32)n8;
  u32 n19 = (u32)n14;
  u64 n20 = (u64)n12 >> (u64)32;
  u32 n21 = (u32)n20;
  u32 n22 = (u32)n21 ^ (u32)n7;
  u32 n23 = (u32)n22 ^ (u32)n10;
  u32 n24 = (u32)n12;
  u32 n25 = (u32)n8 + (u32)(u32)0x9e3779b9ULL;
  u32 n26 = (u32)n10 + (u32)(u32)0xbb67ae85ULL;
  u64 n27 = (u64)n18;
  u64 n28 = wideProduct(n27, (u64)0xd2511f53ULL);
  u64 n29 = (u64)n23;
  u64 n30 = wideProduct(n29, (u64)0xcd9e8d57ULL);
  u64 n31 = (u64)n30 >> (u64)32;
  u32 n32 = (u32)n31;
  u32 n33 = (u32)n32 ^ (u32)n19;
  u32 n34 = (u32)n33 ^ (u32)n25;
  u32 n35 = (u32)n30;
  u64 n36 = (u64)n28 >> (u64)32;
  u32 n37 = (u32)n36;
  u32 n38 = (u32)n37 ^ (u32)n24;
  u32 n39 = (u32)n38 ^ (u32)n26;
  u32 n40 = (u32)n28;
  u32 n41 = (u32)n8 + (u32)1013904242;
  u32 n42 = (u32)n10 + (u32)1993301258;
  u64 n43 = (u64)n34;
  u64 n44 = wideProduct(n43, (u64)0xd2511f53ULL);
  u64 n45 = (u64)n39;
  u64 n46 = wideProduct(n45, (u64)0xcd9e8d57ULL);
  u64 n47 = (u64)n46 >> (u64)32;
  u32 n48 = (u32)n47;
  u32 n49 = (u32)n48 ^ (u32)n35;
  u32 n50 = (u32)n49 ^ (u32)n41;
  u32 n51 = (u32)n46;
  u64 n52 = (u64)n44 >> (u64)32;
  u32 n53 = (u32)n52;
  u32 n54 = (u32)n53 ^ (u32)n40;
  u32 n55 = (u32)n54 ^ (u32)n42;
  u32 n56 = (u32)n44;
  u32 n57 = (u32)n8 + (u32)(u32)0xdaa66d2bULL;
  u32 n58 = (u32)n10 + (u32)842468239;
  u64 n59 = (u64)n50;
  u64 n60 = wideProduct(n59, (u64)0xd2511f53ULL);
  u64 n61 = (u64)n55;
  u64 n62 = wideProduct(n61, (u64)0xcd9e8d57ULL);
  u64 n63 = (u64)n62 >> (u64)32;
  u32 n64 = (u32)n63;
  u32 n65 = (u32)n64 ^ (u32)n51;
  u32 n66 = (u32)n65 ^ (u32)n57;
  u32 n67 = (u32)n62;
  u64 n68 = (u64)n60 >> (u64)32;
  u32 n69 = (u32)n68;
  u32 n70 = (u32)n69 ^ (u32)n56;
  u32 n71 = (u32)n70 ^ (u32)n58;
  u32 n72 = (u32)n60;
  u32 n73 = (u32)n8 + (u32)2027808484;
  u32 n74 = (u32)n10 + (u32)(u32)0xed9eba14ULL;
  u64 n75 = (u64)n66;
  u64 n76 = wideProduct(n75, (u64)0xd2511f53ULL);
  u64 n77 = (u64)n71;
  u64 n78 = wideProduct(n77, (u64)0xcd9e8d57ULL);
  u64 n79 = (u64)n78 >> (u64)32;
  u32 n80 = (u32)n79;
  u32 n81 = (u32)n80 ^ (u32)n67;
  u32 n82 = (u32)n81 ^ (u32)n73;
  u32 n83 = (u32)n78;
  u64 n84 = (u64)n76 >> (u64)32;
  u32 n85 = (u32)n84;
  u32 n86 = (u32)n85 ^ (u32)n72;
  u32 n87 = (u32)n86 ^ (u32)n74;
  u32 n88 = (u32)n76;
  u32 n89 = (u32)n8 + (u32)387276957;
  u32 n90 = (u32)n10 + (u32)(u32)0xa9066899ULL;
  u64 n91 = (u64)n82;
  u64 n92 = wideProduct(n91, (u64)0xd2511f53ULL);
  u64 n93 = (u64)n87;
  u64 n94 = wideProduct(n93, (u64)0xcd9e8d57ULL);
  u64 n95 = (u64)n94 >> (u64)32;
  u32 n96 = (u32)n95;
  u32 n97 = (u32)n96 ^ (u32)n83;
  u32 n98 = (u32)n97 ^ (u32)n89;
  u32 n99 = (u32)n94;
  u64 n100 = (u64)n92 >> (u64)32;
  u32 n101 = (u32)n100;
  u32 n102 = (u32)n101 ^ (u32)n88;
  u32 n103 = (u32)n102 ^ (u32)n90;
  u32 n104 = (u32)n92;
  u32 n105 = (u32)n8 + (u32)(u32)0xb54cda56ULL;
  u32 n106 = (u32)n10 + (u32)1684936478;
  u64 n107 = (u64)n98;
  u64 n108 = wideProduct(n107, (u64)0xd2511f53ULL);
  u64 n109 = (u64)n103;
  u64 n110 = wideProduct(n109, (u64)0xcd9e8d57ULL);
  u64 n111 = (u64)n110 >> (u64)32;
  u32 n112 = (u32)n111;
  u32 n113 = (u32)n112 ^ (u32)n99;
  u32 n114 = (u32)n113 ^ (u32)n105;
  u32 n115 = (u32)n110;
  u64 n116 = (u64)n108 >> (u64)32;
  u32 n117 = (u32)n116;
  u32 n118 = (u32)n117 ^ (u32)n104;
  u32 n119 = (u32)n118 ^ (u32)n106;
  u32 n120 = (u32)n108;
  u32 n121 = (u32)n8 + (u32)1401181199;
  u32 n122 = (u32)n10 + (u32)534103459;
  u64 n123 = (u64)n114;
  u64 n124 = wideProduct(n123, (u64)0xd2511f53ULL);
  u64 n125 = (u64)n119;
  u64 n126 = wideProduct(n125, (u64)0xcd9e8d57ULL);
  u64 n127 = (u64)n126 >> (u64)32;
  u32 n128 = (u32)n127;
  u32 n129 = (u32)n128 ^ (u32)n115;
  u32 n130 = (u32)n129 ^ (u32)n121;
  u32 n131 = (u32)n126;
  u64 n132 = (u64)n124 >> (u64)32;
  u32 n133 = (u32)n132;
  u32 n134 = (u32)n133 ^ (u32)n120;
  u32 n135 = (u32)n134 ^ (u32)n122;
  u32 n136 = (u32)n124;
  u32 n137 = (u32)n8 + (u32)(u32)0xf1bbcdc8ULL;
  u32 n138 = (u32)n10 + (u32)(u32)0xdb3d7428ULL;
  u64 n139 = (u64)n130;
  u64 n140 = wideProduct(n139, (u64)0xd2511f53ULL);
  u64 n141 = (u64)n135;
  u64 n142 = wideProduct(n141, (u64)0xcd9e8d57ULL);
  u64 n143 = (u64)n142 >> (u64)32;
  u32 n144 = (u32)n143;
  u32 n145 = (u32)n144 ^ (u32)n131;
  u32 n146 = (u32)n145 ^ (u32)n137;
  u32 n147 = (u32)n142;
  u64 n148 = (u64)n140 >> (u64)32;
  u32 n149 = (u32)n148;
  u32 n150 = (u32)n149 ^ (u32)n136;
  u32 n151 = (u32)n150 ^ (u32)n138;
  u32 n152 = (u32)n140;
  u32 n153 = (u32)n8 + (u32)(u32)0x8ff34781ULL;
  u32 n154 = (u32)n10 + (u32)(u32)0x96a522adULL;
  u64 n155 = (u64)n146;
  u64 n156 = wideProduct(n155, (u64)0xd2511f53ULL);
  u64 n157 = (u64)n151;
  u64 n158 = wideProduct(n157, (u64)0xcd9e8d57ULL);
  u64 n159 = (u64)n158 >> (u64)32;
  u32 n160 = (u32)n159;
  u32 n161 = (u32)n160 ^ (u32)n147;
  u32 n162 = (u32)n161 ^ (u32)n153;
  u32 n163 = (u32)n158;
  u64 n164 = (u64)n156 >> (u64)32;
  u32 n165 = (u32)n164;
  u32 n166 = (u32)n165 ^ (u32)n152;
  u32 n167 = (u32)n166 ^ (u32)n154;
  u32 n168 = (u32)n156;
  field<u32>(result, 0) = n162;
  field<u32>(result, 4) = n163;
  field<u32>(result, 8) = n167;
  field<u32>(result, 12) = n168;
}();
} else static_assert(sizeof(R) == 0, "philoxBlock does not exist for these types");
return result;
}

template <class R, class A0>
__forceinline__ R unit32(const A0 &arg0) {
R result;
if constexpr (sizeof(R) == 4 && sizeof(A0) == 4) {
struct Inputs {
  alignas(8) u32 at0;
};
  Inputs in;
[&] {  // which has labels of its own
  memcpy(&in.at0, (const char *)&arg0 + 0, 4);
  i32 n1 = (u32)in.at0 >> (u32)8;
  i32 n2 = (i32)n1;
  f32 n3 = (f32)n2;
  f32 n4 = times(n3, (f32)(5.960464477539063e-08));
  field<f32>(result, 0) = n4;
}();
} else static_assert(sizeof(R) == 0, "unit32 does not exist for these types");
return result;
}

template <class R, class A0, class A1>
__forceinline__ R unit64(const A0 &arg0, const A1 &arg1) {
R result;
if constexpr (sizeof(R) == 8 && sizeof(A0) == 4 && sizeof(A1) == 4) {
struct Inputs {
  alignas(8) u32 at0;
  alignas(8) u32 at8;
};
  Inputs in;
[&] {  // which has labels of its own
  memcpy(&in.at0, (const char *)&arg1 + 0, 4);
  memcpy(&in.at8, (const char *)&arg0 + 0, 4);
  u64 n1 = (u64)in.at0;
  u64 n2 = (u64)n1 << (u64)32;
  u64 n3 = (u64)in.at8;
  u64 n4 = (u64)n2 | (u64)n3;
  u64 n5 = (u64)n4 >> (u64)11;
  i64 n6 = (i64)n5;
  f64 n7 = (f64)n6;
  f64 n8 = times(n7, (f64)(1.1102230246251565e-16));
  field<f64>(result, 0) = n8;
}();
} else static_assert(sizeof(R) == 0, "unit64 does not exist for these types");
return result;
}

template <class R, class A0>
__forceinline__ R exponential32(const A0 &arg0) {
R result;
if constexpr (sizeof(R) == 4 && sizeof(A0) == 4) {
struct Inputs {
  alignas(8) u32 at0;
};
  Inputs in;
[&] {  // which has labels of its own
  memcpy(&in.at0, (const char *)&arg0 + 0, 4);
  i32 n1 = (u32)in.at0 >> (u32)1;
  i32 n2 = (i32)n1 | (i32)1;
  i32 n3 = (i32)n2;
  f32 n4 = (f32)n3;
  u32 n5 = bits_u32(n4);
  i32 n6 = (i32)n5;
  i32 n7 = (u32)n6 + (u32)(-1060439283);
  i32 n8 = (i32)n7 & (i32)8388607;
  i32 n9 = (i32)n8 + (i32)1060439283;
  i32 n10 = (u32)n9;
  f32 n11 = bits_f32(n10);
  i32 n12 = (i32)n7 >> (i32)23;
  i32 n13 = (i32)31 - (i32)n12;
  f32 n14 = (f32)n13;
  f32 n15 = n11 - (f32)(1e+00);
  f32 n16 = n11 + (f32)(1e+00);
  f32 n17 = n15 / n16;
  f32 n18 = times(n17, n17);
  f32 n19 = times(n18, (f32)(2.222222238779068e-01));
  f32 n20 = n19 + (f32)(2.857142984867096e-01);
  f32 n21 = times(n20, n18);
  f32 n22 = n21 + (f32)(4.000000059604645e-01);
  f32 n23 = times(n22, n18);
  f32 n24 = n23 + (f32)(6.666666865348816e-01);
  f32 n25 = times(n24, n18);
  f32 n26 = n25 + (f32)(2e+00);
  f32 n27 = times(n14, (f32)(6.931471824645996e-01));
  f32 n28 = times(n17, n26);
  f32 n29 = n27 - n28;
  field<f32>(result, 0) = n29;
}();
} else static_assert(sizeof(R) == 0, "exponential32 does not exist for these types");
return result;
}

template <class R, class A0, class A1>
__forceinline__ R exponential64(const A0 &arg0, const A1 &arg1) {
R result;
if constexpr (sizeof(R) == 8 && sizeof(A0) == 4 && sizeof(A1) == 4) {
struct Inputs {
  alignas(8) u32 at0;
  alignas(8) u32 at8;
};
  Inputs in;
[&] {  // which has labels of its own
  memcpy(&in.at0, (const char *)&arg1 + 0, 4);
  memcpy(&in.at8, (const char *)&arg0 + 0, 4);
  u64 n1 = (u64)in.at0;
  u64 n2 = (u64)n1 << (u64)32;
  u64 n3 = (u64)in.at8;
  u64 n4 = (u64)n2 | (u64)n3;
  u64 n5 = (u64)n4 >> (u64)12;
  u64 n6 = (u64)n5 | (u64)(u64)0x3ff0000000000000ULL;
  f64 n7 = bits_f64(n6);
  f64 n8 = n7 - (f64)(9.999999999999999e-01);
  u64 n9 = bits_u64(n8);
  i64 n10 = (i64)n9;
  i64 n11 = (u64)n10 + (u64)(i64)0xc0195f619980c433ULL;
  i64 n12 = (u64)n11 & (u64)(i64)0xfffffffffffffULL;
  i64 n13 = (u64)n12 + (u64)(i64)0x3fe6a09e667f3bcdULL;
  u64 n14 = (u64)n13;
  f64 n15 = bits_f64(n14);
  i32 n16 = (i64)n11 >> (i64)52;
  i32 n17 = -(i32)n16;
  f64 n18 = (f64)n17;
  f64 n19 = n15 - (f64)(1e+00);
  f64 n20 = n15 + (f64)(1e+00);
  f64 n21 = n19 / n20;
  f64 n22 = times(n21, n21);
  f64 n23 = times(n22, (f64)(1.0526315789473684e-01));
  f64 n24 = n23 + (f64)(1.1764705882352941e-01);
  f64 n25 = times(n24, n22);
  f64 n26 = n25 + (f64)(1.3333333333333333e-01);
  f64 n27 = times(n26, n22);
  f64 n28 = n27 + (f64)(1.5384615384615385e-01);
  f64 n29 = times(n28, n22);
  f64 n30 = n29 + (f64)(1.8181818181818182e-01);
  f64 n31 = times(n30, n22);
  f64 n32 = n31 + (f64)(2.222222222222222e-01);
  f64 n33 = times(n32, n22);
  f64 n34 = n33 + (f64)(2.857142857142857e-01);
  f64 n35 = times(n34, n22);
  f64 n36 = n35 + (f64)(4e-01);
  f64 n37 = times(n36, n22);
  f64 n38 = n37 + (f64)(6.666666666666666e-01);
  f64 n39 = times(n38, n22);
  f64 n40 = n39 + (f64)(2e+00);
  f64 n41 = times(n18, (f64)(6.931471805599453e-01));
  f64 n42 = times(n21, n40);
  f64 n43 = n41 - n42;
  field<f64>(result, 0) = n43;
}();
} else static_assert(sizeof(R) == 0, "exponential64 does not exist for these types");
return result;
}

template <class R, class A0, class A1>
__forceinline__ R normal32(const A0 &arg0, const A1 &arg1) {
R result;
if constexpr (sizeof(R) == 8 && sizeof(A0) == 4 && sizeof(A1) == 4) {
struct Inputs {
  alignas(8) u32 at0;
  alignas(8) u32 at8;
};
  Inputs in;
[&] {  // which has labels of its own
  memcpy(&in.at0, (const char *)&arg0 + 0, 4);
  memcpy(&in.at8, (const char *)&arg1 + 0, 4);
  i32 n1 = (u32)in.at0 >> (u32)1;
  i32 n2 = (i32)n1 | (i32)1;
  i32 n3 = (i32)n2;
  f32 n4 = (f32)n3;
  u32 n5 = bits_u32(n4);
  i32 n6 = (i32)n5;
  i32 n7 = (u32)n6 + (u32)(-1060439283);
  i32 n8 = (i32)n7 & (i32)8388607;
  i32 n9 = (i32)n8 + (i32)1060439283;
  i32 n10 = (u32)n9;
  f32 n11 = bits_f32(n10);
  i32 n12 = (i32)n7 >> (i32)23;
  i32 n13 = (i32)31 - (i32)n12;
  f32 n14 = (f32)n13;
  f32 n15 = n11 - (f32)(1e+00);
  f32 n16 = n11 + (f32)(1e+00);
  f32 n17 = n15 / n16;
  f32 n18 = times(n17, n17);
  f32 n19 = times(n18, (f32)(2.222222238779068e-01));
  f32 n20 = n19 + (f32)(2.857142984867096e-01);
  f32 n21 = times(n20, n18);
  f32 n22 = n21 + (f32)(4.000000059604645e-01);
  f32 n23 = times(n22, n18);
  f32 n24 = n23 + (f32)(6.666666865348816e-01);
  f32 n25 = times(n24, n18);
  f32 n26 = n25 + (f32)(2e+00);
  f32 n27 = times(n14, (f32)(6.931471824645996e-01));
  f32 n28 = times(n17, n26);
  f32 n29 = n27 - n28;
  i32 n30 = (i32)in.at8;
  i32 n31 = (i32)n30 >> (i32)1;
  i32 n32 = (u32)n31 | (u32)1;
  f32 n33 = (f32)n32;
  f32 n34 = times(n33, (f32)(7.31459059988282e-10));
  f32 n35 = n29 + n29;
  f32 n36 = sqrt(n35);
  f32 n37 = times(n34, n34);
  f32 n38 = times(n37, (f32)(2.4801587642286904e-05));
  f32 n39 = n38 + (f32)(-1.3888889225199819e-03);
  f32 n40 = times(n39, n37);
  f32 n41 = n40 + (f32)(4.16666679084301e-02);
  f32 n42 = times(n41, n37);
  f32 n43 = n42 + (f32)(-5e-01);
  f32 n44 = times(n43, n37);
  f32 n45 = n44 + (f32)(1e+00);
  f32 n46 = times(n37, (f32)(2.7557318844628753e-06));
  f32 n47 = n46 + (f32)(-1.9841270113829523e-04);
  f32 n48 = times(n47, n37);
  f32 n49 = n48 + (f32)(8.333333767950535e-03);
  f32 n50 = times(n49, n37);
  f32 n51 = n50 + (f32)(-1.666666716337204e-01);
  f32 n52 = times(n51, n37);
  f32 n53 = n52 + (f32)(1e+00);
  f32 n54 = times(n36, n45);
  f32 n55 = times(n34, n53);
  f32 n56 = times(n36, n55);
  i32 n57 = (u32)in.at8 & (u32)1;
  bool n58 = (i32)n57 == (i32)0;
  f32 n59 = -n54;
  f32 n60 = n58 ? (f32)n54 : (f32)n59;
  i32 n61 = (u32)in.at8 & (u32)2;
  bool n62 = (i32)n61 == (i32)0;
  f32 n63 = n62 ? (f32)n60 : (f32)n56;
  f32 n64 = n62 ? (f32)n56 : (f32)n60;
  field<f32>(result, 0) = n63;
  field<f32>(result, 4) = n64;
}();
} else static_assert(sizeof(R) == 0, "normal32 does not exist for these types");
return result;
}

template <class R, class A0>
__forceinline__ R normal64(const A0 &arg0) {
R result;
if constexpr (sizeof(R) == 16 && sizeof(A0) == 16) {
struct Inputs {
  alignas(8) u32 at0;
  alignas(8) u32 at8;
  alignas(8) u32 at16;
  alignas(8) u32 at24;
};
  Inputs in;
[&] {  // which has labels of its own
  memcpy(&in.at0, (const char *)&arg0 + 4, 4);
  memcpy(&in.at8, (const char *)&arg0 + 0, 4);
  memcpy(&in.at16, (const char *)&arg0 + 12, 4);
  memcpy(&in.at24, (const char *)&arg0 + 8, 4);
  u64 n1 = (u64)in.at0;
  u64 n2 = (u64)n1 << (u64)32;
  u64 n3 = (u64)in.at8;
  u64 n4 = (u64)n2 | (u64)n3;
  u64 n5 = (u64)n4 >> (u64)12;
  u64 n6 = (u64)n5 | (u64)(u64)0x3ff0000000000000ULL;
  f64 n7 = bits_f64(n6);
  f64 n8 = n7 - (f64)(9.999999999999999e-01);
  u64 n9 = bits_u64(n8);
  i64 n10 = (i64)n9;
  i64 n11 = (u64)n10 + (u64)(i64)0xc0195f619980c433ULL;
  i64 n12 = (u64)n11 & (u64)(i64)0xfffffffffffffULL;
  i64 n13 = (u64)n12 + (u64)(i64)0x3fe6a09e667f3bcdULL;
  u64 n14 = (u64)n13;
  f64 n15 = bits_f64(n14);
  i32 n16 = (i64)n11 >> (i64)52;
  i32 n17 = -(i32)n16;
  f64 n18 = (f64)n17;
  f64 n19 = n15 - (f64)(1e+00);
  f64 n20 = n15 + (f64)(1e+00);
  f64 n21 = n19 / n20;
  f64 n22 = times(n21, n21);
  f64 n23 = times(n22, (f64)(1.0526315789473684e-01));
  f64 n24 = n23 + (f64)(1.1764705882352941e-01);
  f64 n25 = times(n24, n22);
  f64 n26 = n25 + (f64)(1.3333333333333333e-01);
  f64 n27 = times(n26, n22);
  f64 n28 = n27 + (f64)(1.5384615384615385e-01);
  f64 n29 = times(n28, n22);
  f64 n30 = n29 + (f64)(1.8181818181818182e-01);
  f64 n31 = times(n30, n22);
  f64 n32 = n31 + (f64)(2.222222222222222e-01);
  f64 n33 = times(n32, n22);
  f64 n34 = n33 + (f64)(2.857142857142857e-01);
  f64 n35 = times(n34, n22);
  f64 n36 = n35 + (f64)(4e-01);
  f64 n37 = times(n36, n22);
  f64 n38 = n37 + (f64)(6.666666666666666e-01);
  f64 n39 = times(n38, n22);
  f64 n40 = n39 + (f64)(2e+00);
  f64 n41 = times(n18, (f64)(6.931471805599453e-01));
  f64 n42 = times(n21, n40);
  f64 n43 = n41 - n42;
  u64 n44 = (u64)in.at16;
  u64 n45 = (u64)n44 << (u64)32;
  u64 n46 = (u64)in.at24;
  u64 n47 = (u64)n45 | (u64)n46;
  u64 n48 = (u64)n47 >> (u64)12;
  u64 n49 = (u64)n48 | (u64)(u64)0x3ff0000000000000ULL;
  f64 n50 = bits_f64(n49);
  f64 n51 = n50 - (f64)(1.5e+00);
  f64 n52 = times(n51, (f64)(1.5707963267948966e+00));
  f64 n53 = n43 + n43;
  f64 n54 = sqrt(n53);
  f64 n55 = times(n52, n52);
  f64 n56 = times(n55, (f64)(4.779477332387385e-14));
  f64 n57 = n56 + (f64)(-1.1470745597729725e-11);
  f64 n58 = times(n57, n55);
  f64 n59 = n58 + (f64)(2.08767569878681e-09);
  f64 n60 = times(n59, n55);
  f64 n61 = n60 + (f64)(-2.755731922398589e-07);
  f64 n62 = times(n61, n55);
  f64 n63 = n62 + (f64)(2.48015873015873e-05);
  f64 n64 = times(n63, n55);
  f64 n65 = n64 + (f64)(-1.388888888888889e-03);
  f64 n66 = times(n65, n55);
  f64 n67 = n66 + (f64)(4.1666666666666664e-02);
  f64 n68 = times(n67, n55);
  f64 n69 = n68 + (f64)(-5e-01);
  f64 n70 = times(n69, n55);
  f64 n71 = n70 + (f64)(1e+00);
  f64 n72 = times(n55, (f64)(2.8114572543455206e-15));
  f64 n73 = n72 + (f64)(-7.647163731819816e-13);
  f64 n74 = times(n73, n55);
  f64 n75 = n74 + (f64)(1.6059043836821613e-10);
  f64 n76 = times(n75, n55);
  f64 n77 = n76 + (f64)(-2.505210838544172e-08);
  f64 n78 = times(n77, n55);
  f64 n79 = n78 + (f64)(2.7557319223985893e-06);
  f64 n80 = times(n79, n55);
  f64 n81 = n80 + (f64)(-1.984126984126984e-04);
  f64 n82 = times(n81, n55);
  f64 n83 = n82 + (f64)(8.333333333333333e-03);
  f64 n84 = times(n83, n55);
  f64 n85 = n84 + (f64)(-1.6666666666666666e-01);
  f64 n86 = times(n85, n55);
  f64 n87 = n86 + (f64)(1e+00);
  f64 n88 = times(n54, n71);
  f64 n89 = times(n52, n87);
  f64 n90 = times(n54, n89);
  i32 n91 = (u32)in.at24 & (u32)1;
  bool n92 = (i32)n91 == (i32)0;
  f64 n93 = -n88;
  f64 n94 = n92 ? (f64)n88 : (f64)n93;
  i32 n95 = (u32)in.at24 & (u32)2;
  bool n96 = (i32)n95 == (i32)0;
  f64 n97 = n96 ? (f64)n94 : (f64)n90;
  f64 n98 = n96 ? (f64)n90 : (f64)n94;
  field<f64>(result, 0) = n97;
  field<f64>(result, 8) = n98;
}();
} else static_assert(sizeof(R) == 0, "normal64 does not exist for these types");
return result;
}

template <class R, class A0, class A1, class A2>
__forceinline__ R below(const A0 &arg0, const A1 &arg1, const A2 &arg2) {
R result;
if constexpr (sizeof(R) == 8 && sizeof(A0) == 8 && sizeof(A1) == 8 && sizeof(A2) == 8) {
struct Inputs {
  alignas(8) u64 at0;
  alignas(8) u64 at8;
  alignas(8) u64 at16;
};
  Inputs in;
[&] {  // which has labels of its own
  memcpy(&in.at0, (const char *)&arg0 + 0, 8);
  memcpy(&in.at8, (const char *)&arg2 + 0, 8);
  memcpy(&in.at16, (const char *)&arg1 + 0, 8);
  u64 n1 = (u64)in.at0 & (u64)(u64)0xffffffffULL;
  u64 n2 = (u64)in.at0 >> (u64)32;
  u64 n3 = (u64)in.at8 & (u64)(u64)0xffffffffULL;
  u64 n4 = (u64)in.at8 >> (u64)32;
  u64 n5 = wideProduct(n1, n3);
  u64 n6 = wideProduct(n2, n3);
  u64 n7 = (u64)n5 >> (u64)32;
  u64 n8 = (u64)n6 + (u64)n7;
  u64 n9 = (u64)n8 & (u64)(u64)0xffffffffULL;
  u64 n10 = (u64)n8 >> (u64)32;
  u64 n11 = wideProduct(n1, n4);
  u64 n12 = (u64)n9 + (u64)n11;
  u64 n13 = wideProduct(n2, n4);
  u64 n14 = (u64)n13 + (u64)n10;
  u64 n15 = (u64)n12 >> (u64)32;
  u64 n16 = (u64)n14 + (u64)n15;
  u64 n17 = (u64)in.at16 & (u64)(u64)0xffffffffULL;
  u64 n18 = (u64)in.at16 >> (u64)32;
  u64 n19 = wideProduct(n17, n3);
  u64 n20 = wideProduct(n18, n3);
  u64 n21 = (u64)n19 >> (u64)32;
  u64 n22 = (u64)n20 + (u64)n21;
  u64 n23 = (u64)n22 & (u64)(u64)0xffffffffULL;
  u64 n24 = (u64)n22 >> (u64)32;
  u64 n25 = wideProduct(n17, n4);
  u64 n26 = (u64)n23 + (u64)n25;
  u64 n27 = wideProduct(n18, n4);
  u64 n28 = (u64)n27 + (u64)n24;
  u64 n29 = (u64)n26 >> (u64)32;
  u64 n30 = (u64)n28 + (u64)n29;
  u64 n31 = (u64)in.at16 * (u64)in.at8;
  u64 n32 = (u64)n31 + (u64)n16;
  u64 n33 = (u64)n31 & (u64)n16;
  u64 n34 = (u64)n31 | (u64)n16;
  u64 n35 = ~(u64)n32;
  u64 n36 = (u64)n34 & (u64)n35;
  u64 n37 = (u64)n33 | (u64)n36;
  i32 n38 = (u64)n37 >> (u64)63;
  u64 n39 = (u64)n30 + (u64)n38;
  field<u64>(result, 0) = n39;
}();
} else static_assert(sizeof(R) == 0, "below does not exist for these types");
return result;
}

}  // namespace go

#pragma nv_diagnostic pop
