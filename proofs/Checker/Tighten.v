(** Sharper bounds than interval arithmetic gives.

    A carry is a quotient [q = (p - r) / 2^k] with [0 <= r < 2^k]. Eliminating the newest
    quotients of a value, one by one, lets the terms of a carry chain cancel. This shows
    that a dropped carry is zero, and that a Karatsuba difference is not negative. *)
From Rung.Checker Require Export Interval.

Fixpoint trailing_zeros_positive (p : positive) : N :=
  match p with xO p => N.succ (trailing_zeros_positive p) | _ => 0%N end.

Definition trailing_zeros (z : Z) : N :=
  match z with 0 => 0%N | Zpos p | Zneg p => trailing_zeros_positive p end.

Lemma trailing_zeros_divide z n : (n <= trailing_zeros z)%N -> z = pow2 n * shift_right z n.
Proof.
  intros Hn. rewrite shift_right_eq. apply Z_div_exact_full_2; [pose proof (pow2_pos n); lia |].
  apply Znumtheory.Zdivide_mod, (Z.divide_trans _ (pow2 (trailing_zeros z))).
  - rewrite (pow2_split n _ Hn). apply Z.divide_factor_l.
  - assert (Hpositive : forall p, (pow2 (trailing_zeros_positive p) | Z.pos p)).
    { induction p as [| p IH |]; try apply Z.divide_1_l. cbn [trailing_zeros_positive].
      rewrite <- N.add_1_l, pow2_add, Pos2Z.inj_xO. now apply Z.mul_divide_mono_l. }
    destruct z as [| p | p]; [apply Z.divide_0_r | apply Hpositive | apply (Z.divide_opp_r _ (Z.pos p)), Hpositive].
Qed.

(** [2^scale * x - body] is in [slack]. *)
Record estimate := { scale : N; body : polynomial; slack : interval }.

Fixpoint newest_quotient (known : PositiveMap.t atom_fact) (p : polynomial) : option (atom * Z * polynomial * N) :=
  match p with
  | [] => None
  | ([(a, 1%positive)], c) :: rest =>
      match PositiveMap.find a known with
      | Some {| quotient_of := Some (p, Npos k) |} => Some (a, c, p, Npos k)
      | _ => newest_quotient known rest
      end
  | _ :: rest => newest_quotient known rest
  end.

Definition eliminate (known : PositiveMap.t atom_fact) (e : estimate) : option estimate :=
  let? (a, c, p, k) := newest_quotient known (body e) in
  let j := N.min k (trailing_zeros c) in
  let factor := shift_right c j in
  let m := Integers.pow2 (k - j) in
  Some {| scale := scale e + (k - j);
          body := poly_add (poly_scale m (poly_sub (body e) (poly_scale c (variable a)))) (poly_scale factor p);
          slack := interval_sub (interval_scale m (slack e)) (interval_scale factor (0, Integers.ones k)) |}.

Definition sharpen (known : PositiveMap.t atom_fact) (e : estimate) (i : interval) : interval :=
  match poly_range known (body e) with
  | Some j =>
      let (low, high) := interval_add j (slack e) in
      intersect i (- shift_right (- low) (scale e), shift_right high (scale e))
  | None => i
  end.

Fixpoint search (known : PositiveMap.t atom_fact) (depth : nat) (target : interval) (e : estimate) (i : interval) :
  interval :=
  let i := sharpen known e i in
  match depth with
  | O => i
  | S depth =>
      if included i target then i else
      match eliminate known e with Some e => search known depth target e i | None => i end
  end.

(** Enough for three carry chains of a dozen limbs. *)
Definition deepest_search : nat := 40.

(** Tries to bring the range of [v] inside [target]. *)
Definition tighten (target : interval) (v : value) : M value :=
  if included (range v) target then ret v else
  let! c := ask in
  let e := {| scale := 0; body := form v; slack := (0, 0) |} in
  ret {| form := form v; range := search (facts (known c)) deepest_search target e (range v) |}.

Section Soundness.
  Variables (env : atom -> Z) (known : PositiveMap.t atom_fact) (x : Z).
  Hypothesis Hknown : all_entries (true_fact env) known.

  Definition estimates (e : estimate) : Prop := within (slack e) (pow2 (scale e) * x - poly_value env (body e)).

  Lemma newest_quotient_sound a c p k q : newest_quotient known q = Some (a, c, p, k) ->
    env a = poly_value env p / pow2 k.
  Proof.
    induction q as [| [[| [b []] []] d] q IH]; cbn [newest_quotient]; try easy.
    destruct PositiveMap.find as [[i [[p' []] |] flag] |] eqn:Hfact; try assumption.
    intros [= -> -> -> <-]. now apply (Hknown _ _ Hfact).
  Qed.

  Lemma eliminate_sound e e' : estimates e -> eliminate known e = Some e' -> estimates e'.
  Proof.
    unfold eliminate, estimates. intros He.
    destruct newest_quotient as [[[[a c] p] k] |] eqn:Ha; [| easy]. apply newest_quotient_sound in Ha.
    rewrite quick_pow2_eq, quick_ones_eq. fold (unsigned_range k).
    set (j := N.min k _). pose proof (trailing_zeros_divide c j ltac:(lia)) as Hc.
    set (factor := shift_right c j) in *. intros Hnew. injection Hnew as <-. cbn [scale body slack].
    match goal with |- within _ ?gap =>
      replace gap with (pow2 (k - j) * (pow2 (scale e) * x - poly_value env (body e)) -
                        factor * bits 0 k (poly_value env p)) end.
    - auto using within_sub, within_scale, within_unsigned.
    - rewrite poly_add_value, !poly_scale_value, poly_sub_value, add_term_value.
      cbn [monomial_value poly_value]. rewrite Integers.mul_eq.
      rewrite bits_floors, N.add_0_l, <- Ha, pow2_add, (pow2_split j k) by lia.
      change (pow2 0) with 1. rewrite Z.div_1_r. clearbody factor j. subst c. ring.
  Qed.

  Lemma sharpen_sound e i : estimates e -> within i x -> within (sharpen known e i) x.
  Proof.
    intros He Hi. unfold sharpen. destruct poly_range as [j |] eqn:Hj; [| assumption].
    pose proof (within_add _ _ _ _ (poly_range_sound env known Hknown _ _ Hj) He) as Hsum.
    destruct (interval_add j (slack e)) as [low high]. apply within_intersect; [assumption |].
    rewrite !shift_right_eq. pose proof (pow2_pos (scale e)) as Hpos. intervals.
    pose proof (Z.div_le_lower_bound (- low) _ (- x) Hpos). pose proof (Z.div_le_lower_bound high _ x Hpos). lia.
  Qed.

  Lemma search_sound target depth : forall e i, estimates e -> within i x -> within (search known depth target e i) x.
  Proof.
    induction depth as [| depth IH]; intros e i He Hi; cbn [search];
      [| destruct included; [| destruct eliminate eqn:Hnext]]; eauto using sharpen_sound, eliminate_sound.
  Qed.
End Soundness.

Theorem tighten_sound W target v x :
  describes (env W) v x -> yields W (tighten target v) (fun v' => describes (env W) v' x).
Proof.
  intros Hv. unfold tighten. destruct included; [now apply yields_ret |].
  step yields_ask as c [_ Hknown]. apply yields_ret. destruct Hv as [Hform Hrange]. split; [assumption |].
  apply (search_sound (env W)); [apply Hknown | | assumption].
  unfold estimates, within. cbn [scale body slack fst snd]. change (pow2 0) with 1. lia.
Qed.
