// Written by src/main/python/fit_series.py.

// (exp(x) - 1 - x) / x^2, for x from -0.347 to 0.347
static inline Floats exp_series_float(Floats x) {
  const float terms[] = {
      5.00000005e-01f, 1.66666668e-01f, 4.16663524e-02f, 8.33328845e-03f, 1.39411491e-03f,
      1.99052482e-04f};
  RETURN_POLYNOMIAL(terms, x)
}

// (sinh(r) - r) / r^3, x = r^2, for x from 0 to 0.12
static inline Floats sinh_series_float(Floats x) {
  const float terms[] = {
      1.66666668e-01f, 8.33328845e-03f, 1.99052482e-04f};
  RETURN_POLYNOMIAL(terms, x)
}

// (cosh(r) - 1) / r^2, x = r^2, for x from 0 to 0.12
static inline Floats cosh_series_float(Floats x) {
  const float terms[] = {
      5.00000008e-01f, 4.16662625e-02f, 1.39464886e-03f};
  RETURN_POLYNOMIAL(terms, x)
}

// 2 (atanh(s) - s) / s^3, x = s^2, for x from 0 to 0.0294
static inline Floats log_series_float(Floats x) {
  const float terms[] = {
      6.66667785e-01f, 3.99773317e-01f, 2.98765215e-01f};
  RETURN_POLYNOMIAL(terms, x)
}

// 2 (atanh(s) - s - s^3 / 3) / s^5, x = s^2, for x from 0 to 0.0294
static inline Floats pow_series_float(Floats x) {
  const float terms[] = {
      4.00001568e-01f, 2.85467296e-01f, 2.34270635e-01f};
  RETURN_POLYNOMIAL(terms, x)
}

// (1 + x)^(-1/3), to 16 bits, for x from -0.293 to 0.415
static inline Floats cbrt_series_float(Floats x) {
  const float terms[] = {
      1.00000366e+00f, -3.33258215e-01f, 2.21623654e-01f, -1.75920934e-01f, 1.60200188e-01f,
      -1.07236950e-01f};
  RETURN_POLYNOMIAL(terms, x)
}

// (sin(r) - r) / r^3, x = r^2, for x from 0 to 0.64
static inline Floats sin_series_float(Floats x) {
  const float terms[] = {
      -1.66666533e-01f, 8.33207696e-03f, -1.95038415e-04f};
  RETURN_POLYNOMIAL(terms, x)
}

// (cos(r) - 1) / r^2, x = r^2, for x from 0 to 0.64
static inline Floats cos_series_float(Floats x) {
  const float terms[] = {
      -4.99999997e-01f, 4.16666176e-02f, -1.38865852e-03f, 2.43738488e-05f};
  RETURN_POLYNOMIAL(terms, x)
}

// (asin(t) - t) / t^3, x = t^2, for x from 0 to 0.25
static inline Floats asin_series_float(Floats x) {
  const float terms[] = {
      1.66667529e-01f, 7.49529794e-02f, 4.54691882e-02f, 2.41886496e-02f, 4.21473650e-02f};
  RETURN_POLYNOMIAL(terms, x)
}

// (atan(t) - t) / t^3, x = t^2, for x from 0 to 1
static inline Floats atan_series_float(Floats x) {
  const float terms[] = {
      -3.33331424e-01f, 1.99935425e-01f, -1.42092264e-01f, 1.06589405e-01f, -7.53739785e-02f,
      4.30394026e-02f, -1.62631992e-02f, 2.89480986e-03f};
  RETURN_POLYNOMIAL(terms, x)
}

// erf(t) / t - 1, x = t^2, for x from 0 to 1
static inline Floats erf_series_float(Floats x) {
  const float terms[] = {
      1.28379166e-01f, -3.76126269e-01f, 1.12835975e-01f, -2.68543288e-02f, 5.18931194e-03f,
      -8.01885499e-04f, 7.88249711e-05f};
  RETURN_POLYNOMIAL(terms, x)
}

// log(erfc(1 + x)), for x from 0 to 3
static inline Floats erfc_series_float(Floats x) {
  const float terms[] = {
      -1.84960563e+00f, -2.63895716e+00f, -8.43241420e-01f, -4.09781942e-02f, 8.96744433e-03f,
      -1.12723682e-03f};
  RETURN_POLYNOMIAL(terms, x)
}

// (exp(x) - 1 - x) / x^2, for x from -0.347 to 0.347
static inline Floats exp_series_double(Floats x) {
  const double terms[] = {
      5.0000000000000000e-01, 1.6666666666666677e-01, 4.1666666666666692e-02,
      8.3333333333213966e-03, 1.3888888888871837e-03, 1.9841269886663505e-04,
      2.4801587350218855e-05, 2.7557243707826015e-06, 2.7557251804409627e-07,
      2.5109201561256304e-08, 2.0921613133581942e-09};
  RETURN_POLYNOMIAL(terms, x)
}

// (sinh(r) - r) / r^3, x = r^2, for x from 0 to 0.12
static inline Floats sinh_series_double(Floats x) {
  const double terms[] = {
      1.6666666666666677e-01, 8.3333333333213966e-03, 1.9841269886663505e-04,
      2.7557243707826015e-06, 2.5109201561256304e-08};
  RETURN_POLYNOMIAL(terms, x)
}

// (cosh(r) - 1) / r^2, x = r^2, for x from 0 to 0.12
static inline Floats cosh_series_double(Floats x) {
  const double terms[] = {
      5.0000000000000133e-01, 4.1666666666511441e-02, 1.3888888947915269e-03,
      2.4801489108965438e-05, 2.7631552610649629e-07};
  RETURN_POLYNOMIAL(terms, x)
}

// 2 (atanh(s) - s) / s^3, x = s^2, for x from 0 to 0.0294
static inline Floats log_series_double(Floats x) {
  const double terms[] = {
      6.6666666666667362e-01, 3.9999999999403923e-01, 2.8571428744417965e-01,
      2.2222198388298359e-01, 1.8183573101268977e-01, 1.5313841385804305e-01, 1.4797928126720211e-01};
  RETURN_POLYNOMIAL(terms, x)
}

// 2 (atanh(s) - s - s^3 / 3) / s^5, x = s^2, for x from 0 to 0.0294
static inline Floats pow_series_double(Floats x) {
  const double terms[] = {
      4.0000000000002378e-01, 2.8571428570049429e-01, 2.2222222527785351e-01,
      1.8181783749295324e-01, 1.5386783300112120e-01, 1.3256259317157543e-01, 1.3201159974848919e-01};
  RETURN_POLYNOMIAL(terms, x)
}

// (1 + x)^(-1/3), to 16 bits, for x from -0.293 to 0.415
static inline Floats cbrt_series_double(Floats x) {
  const double terms[] = {
      1.0000036645175798e+00, -3.3325821526697291e-01, 2.2162365441161166e-01,
      -1.7592093357934610e-01, 1.6020018823615734e-01, -1.0723695040801090e-01};
  RETURN_POLYNOMIAL(terms, x)
}

// (sin(r) - r) / r^3, x = r^2, for x from 0 to 0.64
static inline Floats sin_series_double(Floats x) {
  const double terms[] = {
      -1.6666666666666621e-01, 8.3333333333199741e-03, -1.9841269827846223e-04,
      2.7557313006235786e-06, -2.5050649883655073e-08, 1.5890474147290154e-10};
  RETURN_POLYNOMIAL(terms, x)
}

// (cos(r) - 1) / r^2, x = r^2, for x from 0 to 0.64
static inline Floats cos_series_double(Floats x) {
  const double terms[] = {
      -5.0000000000000000e-01, 4.1666666666666442e-02, -1.3888888888858471e-03,
      2.4801587282217339e-05, -2.7557312617303717e-07, 2.0875517207530107e-09,
      -1.1350011432897223e-11};
  RETURN_POLYNOMIAL(terms, x)
}

// (asin(t) - t) / t^3, x = t^2, for x from 0 to 0.25
static inline Floats asin_series_double(Floats x) {
  const double terms[] = {
      1.6666666666665406e-01, 7.5000000003349013e-02, 4.4642856831191541e-02,
      3.0381958992268913e-02, 2.2371761908616495e-02, 1.7359642941642980e-02,
      1.3885868265586491e-02, 1.2164970640893122e-02, 6.5465166179121403e-03,
      1.9477305521095438e-02, -1.6144303807402175e-02, 3.1857655432785674e-02};
  RETURN_POLYNOMIAL(terms, x)
}

// (atan(t) - t) / t^3, x = t^2, for x from 0 to 1
static inline Floats atan_series_double(Floats x) {
  const double terms[] = {
      -3.3333333333331744e-01, 1.9999999999740592e-01, -1.4285714270659622e-01,
      1.1111110662175332e-01, -9.0909009869583460e-02, 7.6922104510729741e-02,
      -6.6658429581492748e-02, 5.8772186278387317e-02, -5.2388914881955732e-02,
      4.6729547934823201e-02, -4.0904135439494463e-02, 3.4029480648171483e-02,
      -2.5776040094105841e-02, 1.6926865200937068e-02, -9.1460087286215005e-03,
      3.8349681876233069e-03, -1.1562540272347611e-03, 2.2124507458439721e-04,
      -2.0072394565319918e-05};
  RETURN_POLYNOMIAL(terms, x)
}

// erf(t) / t - 1, x = t^2, for x from 0 to 1
static inline Floats erf_series_double(Floats x) {
  const double terms[] = {
      1.2837916709551256e-01, -3.7612638903183543e-01, 1.1283791670945130e-01,
      -2.6866170643256995e-02, 5.2239776072699456e-03, -8.5483259825432252e-04,
      1.2055295112667001e-04, -1.4924740785377576e-05, 1.6447471190594618e-06,
      -1.6208829856810202e-07, 1.3721520406351094e-08, -7.7985438505499473e-10};
  RETURN_POLYNOMIAL(terms, x)
}

// log(erfc(1 + x)), for x from 0 to 5
static inline Floats erfc_series_double(Floats x) {
  const double terms[] = {
      -1.8496055099332485e+00, -2.6389675142347171e+00, -8.4310725636259065e-01,
      -4.1561097959045806e-02, 1.0033824476812557e-02, -1.9778968034012932e-03,
      2.3729861644068907e-04, 2.6345132926830929e-05, -2.7292912588377790e-05,
      9.8013643253233158e-06, -2.2629631338945360e-06, 3.0147347108159389e-07,
      6.0187053589774817e-09, -1.3288768834169941e-08, 3.0916515034585991e-09,
      -3.5023895379125810e-10, 1.6766589318990419e-11};
  RETURN_POLYNOMIAL(terms, x)
}
